import { defineConfig } from "vitest/config";

export default defineConfig({
  // Generous, because the end-to-end tests start real processes on machines that may be busy.
  test: { include: ["test/**/*.test.ts"], testTimeout: 60_000, hookTimeout: 120_000, maxWorkers: "100%" },
});
