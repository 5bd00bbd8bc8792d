// Pi's entry. Pi transpiles any file that imports one of its modules, so this one stays tiny and passes them on.
import { truncateToWidth, visibleWidth, wrapTextWithAnsi } from "@earendil-works/pi-tui";
import { extension } from "./pi-extension.js";

export default (pi) => extension(pi, { truncateToWidth, visibleWidth, wrapTextWithAnsi });
