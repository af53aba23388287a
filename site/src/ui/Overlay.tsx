// The marks on the stage. The panel says the same in words.

import { useLayoutEffect, useMemo } from "preact/hooks";
import { EDGE, joined, type Drawing } from "../drawing";
import { sketch } from "../state/choosing";
import { Latest } from "../state/latest";
import { cellMarks, cross, findingMarks, letterMarks, rings, sketchMarks, targetMarks } from "../state/marks";
import { warn } from "../state/messages";
import { activePane, type Pane } from "../state/panes";
import type { Picture } from "../state/picture";
import { settings } from "../state/settings";
import { hasCells, map, showing, tab } from "../state/view";
import { Pixels } from "./controls";

interface Props {
  pane: Pane;
  picture: Picture;
  /** The picture's pixels to each CSS pixel. */
  unit: number;
}

const marksFindings = () => tab.value === "findings" && settings.value.panel_shown && !map.value;

function Marks({ drawing: { shapes, labels }, picture, id }: { drawing: Drawing; picture: Picture; id: string }) {
  return (
    <div class={`over ${id}`} aria-hidden="true">
      <svg viewBox={`0 0 ${picture.width} ${picture.height}`} preserveAspectRatio="none">
        {shapes.map(({ path, colour, width, isDashed }) => (
          <>
            {width && width > 1 ? <path d={path} fill="none" stroke={EDGE} stroke-width={width + 2} /> : null}
            <path d={path} fill={width ? "none" : colour} stroke={width ? colour : "none"} stroke-width={width} stroke-dasharray={isDashed ? "5 4" : undefined} />
          </>
        ))}
      </svg>
      {labels.map(({ text, at, colour, shift }) => (
        <span class="label" style={{ left: `${(100 * at[0]) / picture.width}%`, top: `${(100 * at[1]) / picture.height}%`, translate: `${100 * shift[0]}% ${100 * shift[1]}%`, background: colour }}>
          {text}
        </span>
      ))}
    </div>
  );
}

/** They are apart from the rest, so that a move of the gaze does not draw them again. */
function FindingMarks({ pane, picture, unit }: Props) {
  const findings = marksFindings() && pane.findings.value?.result;
  return findings ? <Marks id="finding-marks" picture={picture} drawing={findingMarks(findings, pane.concerns.value, picture, unit)} /> : null;
}

function GazeMarks({ pane, picture, unit }: Props) {
  const { board } = picture;
  const cells = useMemo(() => {
    const request = () => (hasCells.value && board.gaze.value ? { source: picture.firstSource, gaze: board.gaze.value, options: { ...pane.rendering.value } } : null);
    return new Latest(request, (it) => pane.painter.call("outlineCells", it).catch((error) => (warn(error), "")));
  }, [picture]);
  useLayoutEffect(() => cells.stop, [cells]);

  const [gaze, answers] = [board.gaze.value, pane.answers.value?.result];
  const selected = board.selected.value;
  // The reach is drawn only beside the words that explain it.
  const verdict = selected && tab.value === "targets" && pane.verdictOn(selected);
  const dependsOnGaze = showing.value !== "original" || map.value === "legibility" || verdict || board.pinned.value;
  const drawing = joined(
    answers?.letters && letterMarks(answers.letters),
    hasCells.value && cellMarks(cells.done.value?.result ?? ""),
    gaze && settings.value.rings && rings(picture, gaze, unit),
    !marksFindings() && targetMarks(picture, typeof verdict === "object" ? verdict.reach : undefined, unit),
    gaze && dependsOnGaze && !(gaze === board.hovered.value && pane === activePane.value) ? cross(gaze, unit) : null,
    sketch.value?.board === board && sketchMarks(sketch.value, unit),
  );
  return (
    <>
      {answers?.heat && <Pixels class="over heat" image={answers.heat} />}
      <Marks id="gaze-marks" picture={picture} drawing={drawing} />
    </>
  );
}

export function Overlay(props: Props) {
  return (
    <>
      <FindingMarks {...props} />
      <GazeMarks {...props} />
    </>
  );
}
