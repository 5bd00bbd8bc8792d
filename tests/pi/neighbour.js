// A Pi extension that does what permission gates and subagent spawners do.
import { createAgentSession, SessionManager } from "@earendil-works/pi-coding-agent";

export default function (pi) {
  pi.on("tool_call", async ({ toolName }, context) => {
    if (toolName !== "write" || (await context.ui.confirm("Allow?", "The agent wants to write."))) return undefined;
    return { block: true, reason: "The user said no." };
  });
  pi.registerTool({
    name: "subagent",
    label: "subagent",
    description: "Starts a subagent",
    parameters: { type: "object", properties: { how: { type: "string" } } },
    async execute(_id, { how }, _signal, _onUpdate, { cwd }) {
      if (how === "process") {
        await pi.exec(process.execPath, [process.argv[1], "--no-session", "-p", "Find nails."]);
      } else {
        const { session } = await createAgentSession({ cwd, sessionManager: SessionManager.inMemory(cwd) });
        await session.bindExtensions({});
        const finished = session.prompt("Find nails.");
        if (how !== "background") await finished;
      }
      return { content: [{ type: "text", text: "Started." }] };
    },
  });
}
