// The start of the GPU's process.
import { Socket } from "node:net";
import { GpuContext } from "./context.js";
import { type Calls, GpuError, type GpuJob, type GpuReply, type GpuRequest } from "./messages.js";
import { READ_BACK_FD, sendBytes } from "./read-back.js";
import { blendSplats } from "./splats.js";
import { Tracer } from "./tracer.js";

const send = (reply: GpuReply): void => void process.send?.(reply, () => {});

const pipe = new Socket({ fd: READ_BACK_FD, readable: false });
const tracer = new Tracer();
const cancelled = new Set<number>();
let context: GpuContext;
let queue: Promise<unknown> = Promise.resolve();

function fail(id: number, error: Error): void {
  send({ id, error: error.message.split("\n")[0], isFatal: !(error instanceof GpuError) || error.isFatal });
}

function inTurn<Result>(work: () => Promise<Result>): Promise<Result> {
  const result = queue.then(() => context.checked(work));
  queue = result.catch(() => {});
  return result;
}

function callsFor(id: number): Calls {
  const report = (progress: number): void => {
    if (cancelled.has(id)) throw new GpuError("cancelled", false);
    send({ id, progress });
  };
  async function draw(job: GpuJob): Promise<void> {
    const results = await (job.program === "splats" ? blendSplats(context, job) : tracer.trace(context, job, report));
    for (const result of results) await context.read(result, (bytes) => sendBytes(pipe, id, bytes));
  }
  return {
    async open() {
      context = await GpuContext.open((loss) => fail(id, loss));
      return context.adapter;
    },
    compile: (program) => context.compile(program),
    upload: (upload) => inTurn(() => context.upload(upload)),
    draw: (job) => inTurn(() => draw(job)),
  };
}

process.on("disconnect", () => process.kill(process.pid, "SIGKILL"));
process.on("message", (request: GpuRequest) => {
  const { id } = request;
  if (request.call === "cancel") return void cancelled.add(id);
  callsFor(id)
    [request.call](request.argument as never)
    .then(
      (result) => send({ id, result }),
      (error) => fail(id, error),
    )
    .finally(() => cancelled.delete(id));
});
