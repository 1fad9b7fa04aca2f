// Loaded into the GPU's process by NODE_OPTIONS, to make it misbehave in the ways that GPU_FAULTS lists.

const has = (fault) => process.env.GPU_FAULTS.split(" ").includes(fault);

/** Runs `before` ahead of each call of a method. It may return other arguments for it. */
function intercept(prototype, name, before) {
  const method = prototype[name];
  prototype[name] = function (...given) {
    return method.apply(this, before.apply(this, given) ?? given);
  };
}

/** Each entry point does nothing, which compiles at once. */
const emptied = (code) =>
  [...code.matchAll(/@compute.*\nfn (\w+)/g)]
    .map(([, name]) => `@compute @workgroup_size(1) fn ${name}() {}`)
    .join("\n");

if (process.argv[1].endsWith("gpu-worker.js")) {
  const { GPU, GPUDevice, GPUQueue } = (await import("webgpu")).globals;
  let device;
  intercept(GPUDevice.prototype, "createShaderModule", function ({ code }) {
    device = this;
    return [{ code: has("shader") ? `${code}\nfn broken() { missing(); }` : emptied(code) }];
  });
  intercept(GPUQueue.prototype, "onSubmittedWorkDone", () => {
    console.log("driver chatter");
    console.error("driver chatter");
    if (has("abort")) process.kill(process.pid, "SIGSEGV");
    if (has("loss")) device.destroy();
  });
  if (has("invalid")) intercept(GPUDevice.prototype, "createBindGroup", (group) => [{ ...group, entries: [] }]);
  const { requestAdapter } = GPU.prototype;
  GPU.prototype.requestAdapter = async function (options) {
    const adapter = await requestAdapter.call(this, options);
    return {
      info: { device: "test-card", isFallbackAdapter: !has("hardware") },
      limits: has("small") ? { maxBufferSize: 2 ** 23, maxStorageBufferBindingSize: 2 ** 23 } : adapter.limits,
      requestDevice: (wanted) => adapter.requestDevice(wanted),
    };
  };
}
