// Another plugin, which makes the host drop the first two reviews that it is handed.
let failures = 0;

export default {
  id: "flaky",
  server: async () => ({
    async "chat.message"(_, { parts }) {
      if (parts[0].text?.includes("Automatic review") && failures++ < 2) throw new Error("Not now.");
    },
  }),
};
