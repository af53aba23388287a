// The marks on a picture. Each function takes `unit`, the picture's pixels to each CSS pixel that it is shown at.

import type { Box, Finding, Gaze } from "askance";
import { COLOURS, LABEL_HEIGHT, boxPath, joined, type Drawing, type Label } from "../drawing";
import type { Answers, Findings } from "../work/judging";
import { groupsOf, picked } from "./findings";
import { boxBetween, type Picture } from "./picture";

const RINGS_DEG = [2, 5, 10, 15, 20, 30, 45, 60];

/** With more findings than this, only the worst of each cause has its number. */
const MOST_NUMBERED = 60;

/** In CSS pixels: the width of a label's digit, and the gap between a label and its box. */
const [DIGIT, GAP] = [10, 4];

function overlap([x, y, width, height]: Box, [otherX, otherY, otherWidth, otherHeight]: Box): boolean {
  return x < otherX + otherWidth && otherX < x + width && y < otherY + otherHeight && otherY < y + height;
}

/** The places for a number beside a box that lie within the picture, from the best. */
function placesBeside([x, y, boxWidth, boxHeight]: Box, digits: number, picture: Picture, unit: number): Box[] {
  const [width, height, gap] = [(digits + 1) * DIGIT * unit, LABEL_HEIGHT * unit, GAP * unit];
  const level = Math.min(Math.max(y + (Math.min(boxHeight, 2 * height) - height) / 2, 0), picture.height - height);
  const corners = [[x - gap - width, level], [x, y - gap - height], [x + boxWidth + gap, level], [x, y + boxHeight + gap]];
  const within = corners.filter(([left, top]) => left >= 0 && top >= 0 && left + width <= picture.width && top + height <= picture.height);
  return [...within, [x, y]].map(([left, top]) => [left, top, width, height]);
}

/** A number covers no finding and no other number. Only the worst of a cause has one even where there is no such room. */
export function findingMarks(findings: Findings, concerns: (finding: Finding) => boolean, picture: Picture, unit: number): Drawing {
  const pickedKey = picked.value?.findings === findings ? picked.value.key : null;
  const groups = groupsOf({ ...findings, findings: findings.findings.filter(concerns) }, picture).filter((group) => (pickedKey === null ? group.worst : group.key === pickedKey));
  const [taken, labels] = [groups.flatMap((group) => group.boxes), [] as Label[]];
  const numbered = taken.length > MOST_NUMBERED ? 1 : undefined;
  const wanted = groups.filter((group) => group.worst).flatMap((group) => group.boxes.slice(0, numbered).map((box, index) => ({ group, box, index })));
  for (const { group, box, index } of wanted.sort((first, second) => first.index - second.index)) {
    const places = placesBeside(box, String(group.key).length, picture, unit);
    const place = places.find((it) => !taken.some((other) => overlap(it, other))) ?? (index === 0 ? places[0] : undefined);
    if (!place) continue;
    taken.push(place);
    labels.push({ text: String(group.key), colour: COLOURS[group.level], at: [place[0], place[1]], shift: [0, 0] });
  }
  const width = pickedKey === null ? 2 : 3.5;
  return { labels, shapes: groups.map(({ level, boxes }) => ({ path: boxes.map((box) => boxPath(box, 3 * unit)).join(""), colour: COLOURS[level], width, isDashed: level !== "error" })) };
}

/** Above the box or, where the picture ends there, below it. In the picture's right half it ends where the box does. */
function nameLabel([x, y, width, height]: Box, text: string, picture: Picture, unit: number): Label {
  const [isAbove, isOnRight] = [y >= (LABEL_HEIGHT + GAP) * unit, x > picture.width / 2];
  return { text, colour: COLOURS.target, at: [isOnRight ? x + width : x, isAbove ? y - GAP * unit : y + height + GAP * unit], shift: [isOnRight ? -1 : 0, isAbove ? -1 : 0] };
}

/** `reach` is that of the selected target. */
export function targetMarks(picture: Picture, reach: Record<"visible" | "readable", Gaze[] | null> | undefined, unit: number): Drawing {
  const { board } = picture;
  const outlines = (["visible", "readable"] as const).filter((score) => reach?.[score]?.length);
  return joined(
    { shapes: outlines.map((score) => ({ path: `M${reach?.[score]?.flat()}z`, colour: COLOURS[score], width: 2, isDashed: score === "visible" })) },
    ...board.targets.value.map(({ id, name, box }) => ({
      shapes: [{ path: boxPath(box, unit), colour: COLOURS.target, width: id === board.selectedId.value ? 3 : 1.5 }],
      labels: name.trim() ? [nameLabel(box, name, picture, unit)] : [],
    })),
  );
}

/** Its middle is open, to leave the fovea clear. */
export function cross([x, y]: Gaze, unit: number, colour = COLOURS.gaze): Partial<Drawing> {
  const arms = [[-1, 0], [1, 0], [0, -1], [0, 1]].map(([across, down]) => `M${x + 6 * unit * across},${y + 6 * unit * down}l${9 * unit * across},${9 * unit * down}`);
  return { shapes: [{ path: arms.join(""), colour, width: 2.5 }] };
}

export function sketchMarks({ cursor, corner }: { cursor: Gaze; corner?: Gaze }, unit: number): Drawing {
  return joined(corner && { shapes: [{ path: boxPath(boxBetween(corner, cursor)), colour: COLOURS.target, width: 2, isDashed: true }] }, cross(cursor, unit, COLOURS.target));
}

/** Their labels lie towards the picture's middle. */
export function rings(picture: Picture, [x, y]: Gaze, unit: number): Drawing {
  const [inwards, margin] = [Math.atan2(picture.height / 2 - y, picture.width / 2 - x), LABEL_HEIGHT * unit];
  return joined(
    ...RINGS_DEG.map((degrees) => {
      const radius = degrees * picture.ppd.value;
      const at: Gaze = [x + radius * Math.cos(inwards), y + radius * Math.sin(inwards)];
      const hasRoom = at[0] > margin && at[1] > margin && at[0] < picture.width - margin && at[1] < picture.height - margin;
      return {
        shapes: [{ path: `M${x - radius},${y}a${radius},${radius} 0 0 0 ${2 * radius},0a${radius},${radius} 0 0 0 ${-2 * radius},0`, colour: COLOURS.gaze, width: 1.1 }],
        labels: hasRoom ? [{ text: `${degrees}°`, at, colour: COLOURS.gaze, shift: [-0.5, -0.5] } satisfies Label] : [],
      };
    }),
  );
}

/** One thin line of a middle tone, since a line with an edge would fill the small cells. */
export function cellMarks(path: string): Partial<Drawing> {
  return { shapes: [{ path, colour: "#eb5a3c", width: 0.6 }] };
}

export function letterMarks({ legible, illegible }: NonNullable<Answers["letters"]>): Partial<Drawing> {
  return { shapes: [{ path: legible, colour: "#0082ff6e" }, { path: illegible, colour: "#f08c006e" }] };
}
