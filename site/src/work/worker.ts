// One worker. The first message is the wasm module, and each later one a job, answered in its turn.

import { init } from "askance";
import * as judging from "./judging";
import * as painting from "./painting";
import * as reading from "./reading";
import * as saving from "./saving";

const jobs = { ...judging, ...painting, ...reading, ...saving };

export type Jobs = typeof jobs;
export type Outcome = { result: unknown } | { problem: string; isFatal: boolean };

function reply(outcome: Outcome): void {
  const { bitmap } = ("result" in outcome && (outcome.result as { bitmap?: ImageBitmap })) || {};
  self.postMessage(outcome, { transfer: bitmap ? [bitmap] : [] });
}

/** A trap leaves the module unusable. One in an asynchronous call is thrown outside any promise. */
function giveUp(): true {
  reply({ problem: "the picture could not be worked on, perhaps for lack of memory; crop or shrink it", isFatal: true });
  return true;
}
self.onerror = self.onunhandledrejection = giveUp;

async function serve({ job, request }: { job: keyof Jobs; request: never }): Promise<void> {
  try {
    reply({ result: await jobs[job](request) });
  } catch (error) {
    if (error instanceof WebAssembly.RuntimeError) giveUp();
    else reply({ problem: error instanceof Error ? error.message : String(error), isFatal: false });
  }
}

self.onmessage = ({ data: module }) => {
  let turn = init(module);
  self.onmessage = ({ data }) => {
    turn = turn.then(() => serve(data));
  };
};
