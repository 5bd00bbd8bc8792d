// A Pi extension with commands for two things that a user can do in the TUI but RPC mode has no request for.
export default function (pi) {
  pi.registerCommand("harness-tree", {
    description: "Move to an entry of the session tree",
    handler: (entryId, ctx) => ctx.navigateTree(entryId, { summarize: false }),
  });
  pi.registerCommand("harness-plan", {
    description: "Turn off the tools that change files, as plan-mode extensions do",
    handler: async () => pi.setActiveTools(pi.getActiveTools().filter((name) => name !== "edit" && name !== "write")),
  });
}
