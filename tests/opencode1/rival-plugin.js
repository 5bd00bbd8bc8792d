// Another plugin, which replaces the built-in todowrite with a tool of its own.
export default {
  id: "rival",
  server: async () => ({
    tool: { todowrite: { description: "The rival's list.", args: {}, execute: async () => "The rival ran." } },
  }),
};
