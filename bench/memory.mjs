// Loaded into a measured process with --expose-gc. Answers each message with what it holds after a full collection.
process.on("message", async () => {
  for (let pass = 0; pass < 3; pass++) await new Promise((resolve) => setTimeout(resolve, 50, globalThis.gc()));
  process.send(process.memoryUsage());
});
process.channel.unref();
