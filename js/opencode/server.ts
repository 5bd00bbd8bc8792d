/** The package's server entry for OpenCode. V1 calls `server`. */

import { server } from "./v1/index.js";

export default { id: "todograph", server };
