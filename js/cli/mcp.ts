/** Serves the default tool over stdio, as a Model Context Protocol server. */

import { randomBytes } from "node:crypto";
import { PassThrough } from "node:stream";
import {
  fromJsonSchema,
  type JsonSchemaValidator,
  type jsonSchemaValidator,
  McpServer,
} from "@modelcontextprotocol/server";
import { StdioServerTransport, serveStdio } from "@modelcontextprotocol/server/stdio";
import { findPlace, openAsCaller, type Shared } from "./place.js";
import { warn } from "./terminal.js";

/** The engine takes more than its schema advertises, and words its own refusals. */
const acceptAll: jsonSchemaValidator = {
  getValidator<T>(): JsonSchemaValidator<T> {
    return (input) => ({ valid: true, data: input as T, errorMessage: undefined });
  },
};

export async function serveMcp(options: Shared, version: string): Promise<void> {
  const graph = await openAsCaller(findPlace(options));
  const session = `mcp-${randomBytes(6).toString("hex")}`;

  function createServer(): McpServer {
    const server = new McpServer({ name: "todograph", version }, { jsonSchemaValidator: acceptAll });
    for (const { key, name, description, schema } of graph.setup.tools) {
      const inputSchema = fromJsonSchema(schema, acceptAll);
      server.registerTool(name, { description, inputSchema, annotations: { openWorldHint: false } }, async (input) => {
        const { text, refused } = await graph.call(input, { session, tool: key });
        return { content: [{ type: "text", text }], isError: refused };
      });
    }
    return server;
  }

  // The transport drops unanswered requests when its input ends. This one never does: the process ends by itself
  // once standard input is closed and they are answered.
  const input = process.stdin.pipe(new PassThrough(), { end: false });
  // A message over the transport's limit ends the connection, while one over the engine's is only refused.
  const transport = new StdioServerTransport(input, process.stdout, { maxBufferSize: graph.setup.fileLimit });
  // The transport pauses its input when it closes.
  input.on("pause", () => process.stdin.destroy());
  serveStdio(createServer, { transport, onerror: (error) => warn(`todograph mcp: ${error.message}`) });
}
