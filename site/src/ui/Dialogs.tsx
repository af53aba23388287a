// The dialogs, of which one is open at a time.

import { useSignal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { downloadFindings, downloadVerdicts, downloadView } from "../state/downloads";
import { panes } from "../state/panes";
import { DISTANCE_CM, POINTS_PER_CM, changeSettings, settings, type Calibration } from "../state/settings";
import { dialog, isOnPhone, map, pointsPerDegree, wantsOriginal } from "../state/view";
import { Slider } from "./controls";
import { KEYS } from "./keys";

/** A bank card, by ISO/IEC 7810 ID-1: its length, its width and the radius of its corners. */
const CARD_CM = [8.56, 5.398, 0.3];

const UNMEASURED: Calibration = isOnPhone ? { points_per_cm: 60, distance_cm: 30 } : { points_per_cm: 51.6, distance_cm: 50 };

/** Closing the element, and not removing it, gives the focus back to where it was. */
const close = () => document.querySelector("dialog")?.close();

function Dialog({ title, children }: { title: string; children: ComponentChildren }) {
  const element = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => element.current?.showModal(), []);
  return (
    <dialog ref={element} aria-labelledby="dialog-title" onClose={() => (dialog.value = null)}>
      <div class="stack">
        <div class="row title">
          <h2 id="dialog-title">{title}</h2>
          <button onClick={close}>Close</button>
        </div>
        {children}
      </div>
    </dialog>
  );
}

function Offer({ name, line, download }: { name: string; line: string; download: () => void }) {
  return (
    <div class="offer">
      <button onClick={() => (close(), download())}>
        {name}
      </button>
      <p class="line">{line}</p>
    </div>
  );
}

function Downloads() {
  return (
    <Dialog title="Download">
      {panes.value.map((pane) => {
        const { width, height, board } = pane.picture.value!;
        const from = board.pinned.value ? "the pinned gaze" : board.resting.value?.isFirstFixation === false ? "its middle" : "where people are likeliest to look first";
        const isOriginal = wantsOriginal.value && !map.value;
        return (
          <section key={pane.index} class="stack" data-side={pane.index}>
            {panes.value.length > 1 && <h3>{pane.title}</h3>}
            <Offer name={isOriginal ? "At a glance, as a PNG" : "This view, as a PNG"} line={`The whole picture at ${width} × ${height}, seen from ${from}.`} download={() => downloadView(pane, false)} />
            <Offer name={isOriginal ? "The original, with its marks" : "The same, with its marks"} line="The findings, the targets and the gaze’s cross." download={() => downloadView(pane, true)} />
            {pane.ownsPicture.value && <Offer name="Report of the findings" line="One web page to forward, with a close-up of each." download={() => downloadFindings(pane)} />}
            {pane.ownsPicture.value && <Offer name="Report of the verdicts" line={`What can be seen and read of ${board.targets.value.length ? "your targets" : "each block of text"}, from ${from}.`} download={() => downloadVerdicts(pane)} />}
          </section>
        );
      })}
    </Dialog>
  );
}

function Calibrating() {
  const draft = useSignal(settings.value.calibration ?? UNMEASURED);
  const { points_per_cm, distance_cm } = draft.value;
  const [length, width, radius] = CARD_CM.map((cm) => `${cm * points_per_cm}px`);
  const keep = (calibration: Calibration | null) => (changeSettings({ calibration }), close());
  return (
    <Dialog title="Calibrate the screen">
      <p>Hold a bank card to the screen, and make the outline match it. Do it again after changing the screen or the browser’s zoom.</p>
      <Slider label="Size of the outline" value={points_per_cm} words={`${Math.round(CARD_CM[0] * points_per_cm)} pixels long`} range={POINTS_PER_CM} step={0.1} onChange={(points_per_cm) => (draft.value = { points_per_cm, distance_cm })} />
      <Slider label="From your eye to the screen" value={distance_cm} words={`${distance_cm} cm`} range={DISTANCE_CM} step={1} onChange={(distance_cm) => (draft.value = { points_per_cm, distance_cm })} />
      <div class="row">
        <button class="primary" onClick={() => keep(draft.value)}>
          Save
        </button>
        <button onClick={() => keep(null)}>Forget calibration</button>
        <span class="line">{pointsPerDegree(draft.value).toFixed(1)} pixels per degree</span>
      </div>
      <div id="card-room">
        <div id="card" style={{ width: isOnPhone ? width : length, height: isOnPhone ? length : width, borderRadius: radius }} />
      </div>
    </Dialog>
  );
}

function Keys() {
  return (
    <Dialog title="Keys">
      <p>They work while the picture has the focus or the pointer. Ctrl is Cmd on a Mac.</p>
      <table id="key-list">
        <tbody>
          {KEYS.map(([keys, meaning]) => (
            <tr key={keys}>
              <th scope="row">{keys}</th>
              <td>{meaning}</td>
            </tr>
          ))}
        </tbody>
      </table>
    </Dialog>
  );
}

export function Dialogs() {
  const Open = dialog.value && { download: Downloads, calibration: Calibrating, keys: Keys }[dialog.value];
  return (
    <>
      {Open && <Open />}
      <p id="keys-in-short" hidden>
        Arrows move the gaze. E makes the element there a target, and V draws a box. F1 lists all the keys.
      </p>
    </>
  );
}
