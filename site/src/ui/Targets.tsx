// The targets that are kept, each with its verdict from the gaze.

import { useSignal, useSignalEffect } from "@preact/signals";
import type { Described } from "askance";
import { useLayoutEffect, useRef } from "preact/hooks";
import { isChoosing, startChoosing, stopChoosing } from "../state/choosing";
import { downloadVerdicts } from "../state/downloads";
import { sentence } from "../state/messages";
import { activePane, panes, type Pane } from "../state/panes";
import type { Board, Target } from "../state/picture";
import { isNarrow, isOnPhone } from "../state/view";
import { viewports } from "./viewport";

/** A screen reader is told of a verdict once the gaze has rested this long. */
const REST_MS = 600;

/** The command's headings that need more words here. */
const HEADINGS: Record<string, string> = { Away: "From the gaze", Rank: "Attention rank" };

export function beginChoosing(pane: Pane): void {
  startChoosing(pane);
  viewports[pane.index]?.element.focus();
}

/** Why a box cannot be judged, in the words of this page. */
function whyNot(problem: string): string {
  return problem.startsWith("it is empty") ? "Nothing shows in this box: all of it has the colour of the background." : `It could not be judged. ${sentence(problem)}`;
}

function Verdicts({ target, sharing }: { target: Target; sharing: Pane[] }) {
  const verdicts = sharing.map((pane) => pane.verdictOn(target));
  const judged = verdicts.map((verdict) => (typeof verdict === "object" ? verdict : undefined));
  const remarksOf = (verdict?: Described | string) => (typeof verdict === "string" ? [whyNot(verdict)] : (verdict?.remarks ?? ["Judging…"]));
  return (
    <>
      {judged.some(Boolean) && (
        <table>
          <thead class={sharing.length > 1 ? undefined : "unseen"}>
            <tr>
              <th scope="col">
                <span class="unseen">Question</span>
              </th>
              {sharing.map((pane) => (
                <th scope="col">{pane.title.replace(/\.[a-z]+\b/i, "")}</th>
              ))}
            </tr>
          </thead>
          <tbody>
            {judged.find(Boolean)?.words.map(([heading], row) => (
              <tr key={heading}>
                <th scope="row">{HEADINGS[heading] ?? heading}</th>
                {judged.map((verdict) => (
                  <td class={verdict?.words[row][1] === "no" && heading === "Visible" ? "no" : undefined}>{verdict?.words[row][1] ?? "-"}</td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      )}
      {sharing.flatMap((pane, index) =>
        remarksOf(verdicts[index]).map((remark) => (
          <p class="remark">
            {sharing.length > 1 && <strong>{pane.title}: </strong>}
            {remark}
          </p>
        )),
      )}
    </>
  );
}

function TargetCard({ target, board, sharing }: { target: Target; board: Board; sharing: Pane[] }) {
  const { id, name, box } = target;
  const card = useRef<HTMLLIElement>(null);
  // A narrow window would scroll away from the picture, and has the verdict in short beneath that.
  useLayoutEffect(() => void (board.selectedId.value === id && !isNarrow.value && card.current?.scrollIntoView({ block: "nearest" })), []);
  const select = () => (board.selectedId.value = id);
  const remove = () => {
    board.remove(id);
    document.getElementById("tab-content")?.focus();
  };
  return (
    <li ref={card} class={`card target${board.selectedId.value === id ? " selected" : ""}`} onFocusIn={select} onClick={() => board.targets.value.includes(target) && select()}>
      <div class="row">
        <input type="text" aria-label="The target’s name" maxLength={40} value={name} onInput={(event) => board.rename(id, event.currentTarget.value)} />
        <button aria-label={`Remove ${name}`} onClick={remove}>
          Remove
        </button>
      </div>
      <Verdicts target={target} sharing={sharing} />
      <p class="line box">
        Its box is {box[0]},{box[1]},{box[2]}x{box[3]}.
      </p>
    </li>
  );
}

function GazeLine({ board }: { board: Board }) {
  const [gaze, resting] = [board.gaze.value, board.resting.value];
  const atRest = resting?.isFirstFixation ? "where people are likeliest to look first" : "the middle";
  return <p class="line gaze">{gaze && `The gaze is at ${gaze}: ${board.pinned.value ? "pinned" : board.hovered.value ? "your pointer" : atRest}.`}</p>;
}

function BoardTargets({ sharing }: { sharing: Pane[] }) {
  const [pane] = sharing;
  const { board } = pane.picture.value!;
  const targets = board.targets.value;
  return (
    <div class="stack">
      {sharing.length < panes.value.length && <h3>{pane.title}</h3>}
      <button class="primary add" onClick={() => (isChoosing.value ? stopChoosing() : beginChoosing(pane))}>
        {isChoosing.value ? "Stop choosing" : "Add a target"}
      </button>
      {isChoosing.value && <p class="fix">Now drag a box round it on the picture, or {isOnPhone ? "tap" : "click"} it there.</p>}
      <ul>
        {targets.map((target) => (
          <TargetCard key={target.id} target={target} board={board} sharing={sharing} />
        ))}
      </ul>
      <GazeLine board={board} />
      {targets.length > 0 && (
        <>
          <p class="line">It is usual for text to be unreadable from afar. The selected target is readable with the gaze inside the solid blue line, and visible inside the dashed orange one.</p>
          {sharing.filter((it) => it.ownsPicture.value).map((it, _, all) => (
            <button onClick={() => downloadVerdicts(it)}>Download these verdicts{all.length > 1 && ` on ${it.title}`}</button>
          ))}
        </>
      )}
    </div>
  );
}

export function Targets() {
  const boardOf = (pane: Pane) => pane.picture.value?.board;
  const boards = [...new Set(panes.value.map(boardOf))];
  return (
    <div class="stack">
      {boards.every((board) => !board?.targets.value.length) && <p>Mark something that must be noticed, such as a button or a price. Then put the gaze where people will be looking.</p>}
      {boards.map((board) => (
        <BoardTargets sharing={panes.value.filter((pane) => boardOf(pane) === board)} />
      ))}
    </div>
  );
}

export function SpokenVerdict() {
  const spoken = useSignal("");
  useSignalEffect(() => {
    const pane = activePane.value;
    const target = pane.picture.value?.board.selected.value;
    const verdict = target && pane.verdictOn(target);
    const lines = typeof verdict === "object" ? [...verdict.words.slice(0, 4).map(([heading, cell]) => `${HEADINGS[heading] ?? heading}: ${cell}.`), ...verdict.remarks] : [verdict && whyNot(verdict)];
    const timer = setTimeout(() => (spoken.value = verdict ? `${target.name}. ${lines.join(" ")}` : ""), REST_MS);
    return () => clearTimeout(timer);
  });
  return (
    <p id="spoken" class="unseen" aria-live="polite">
      {spoken}
    </p>
  );
}
