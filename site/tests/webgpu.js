// The site on Chromium's software WebGPU.

import assert from "node:assert/strict";
import { after, it } from "node:test";
import { PNG } from "pngjs";
import { rendered } from "./command.js";
import { SITE, assertAlike, launch, partOfPage, saved, serve } from "./rig.js";
import { Visitor } from "./visitor.js";

const file = saved("shop.png", PNG.sync.write(partOfPage(40, 30, 480, 300)));
// The software adapter would take long over the example.
const [browser, { url }] = [await launch({ webgpu: true }), Object.assign(await serve(SITE), { refuses: /example/ })];
after(() => browser.close());
const visitor = await Visitor.arrive(browser, `${url}?backend=gpu`);
await visitor.pick(file);
await visitor.click("At a glance");

const inWorkers = (work) => Promise.all(visitor.page.workers().map((worker) => worker.evaluate(work)));

it("draws the command's pixels, and reads nothing back", async () => {
  await inWorkers(() => {
    const map = GPUBuffer.prototype.mapAsync;
    GPUBuffer.prototype.mapAsync = function (...options) {
      self.hasReadBack = true;
      return map.apply(this, options);
    };
  });
  await visitor.pointAt([120, 130]);
  assert.match(await visitor.text("#backend"), /GPU, with WebGPU/);
  assertAlike(await visitor.seen(), rendered(file, [120, 130]));
  assert.deepEqual((await inWorkers(() => self.hasReadBack)).filter(Boolean), []);
});

it("says that the device was lost, and draws that same frame on the CPU", async () => {
  await inWorkers(() => {
    const create = GPUDevice.prototype.createCommandEncoder;
    GPUDevice.prototype.createCommandEncoder = function (...options) {
      this.destroy();
      return create.apply(this, options);
    };
  });
  await visitor.pointAt([300, 200]);
  assert.match(await visitor.text("#messages"), /so the CPU renders/);
  assert.match(await visitor.text("#backend"), /CPU \(the GPU failed/);
  assertAlike(await visitor.seen(), rendered(file, [300, 200]));
  assert.deepEqual(visitor.faults.filter((fault) => !/503/.test(fault)), []);
});
