/** What the library offers in every runtime. */

export { Autopilot, type Outlet } from "./autopilot.js";
export type {
  Analysis,
  Chain,
  Command,
  CommandReply,
  Effects,
  Event,
  Message,
  Options,
  Priority,
  Query,
  Reply,
  Scope,
  Setup,
  Status,
  TaskInfo,
  ToolDefinition,
  View,
} from "./generated/todograph.js";
export type { HistoryWalk } from "./projection.js";
export { type DocumentName, type KeyValue, keyValueStore, memoryStore, type Store, type Write } from "./store.js";
export type { Settings, Todograph } from "./todograph.js";
