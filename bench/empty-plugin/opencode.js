export default { id: "empty", server: async () => ({}), setup() {} };
