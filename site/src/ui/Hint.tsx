// The line under the picture, which says what is on show and what to do next.

import { isChoosing, sketch, stopChoosing } from "../state/choosing";
import { making } from "../state/downloads";
import { opening } from "../state/opening";
import { activePane, type Pane } from "../state/panes";
import { isNarrow, isOnPhone, layer, layerTitle, map, showing, tab } from "../state/view";

function aboutChoosing(): string {
  if (isOnPhone) return "Drag a box round the target, or tap it.";
  if (sketch.value?.corner) return "Move to the opposite corner with the arrows, and press Enter.";
  return "Drag a box round the target, or click it. By keys: arrows move, and Enter sets each corner.";
}

/** What the panel has to say, for a window in which that is out of sight. */
function resultInShort(pane: Pane): string | undefined {
  if (tab.value === "findings") return showing.value === "original" ? `${pane.findings.value?.result?.summary ?? ""} Findings are listed below.` : undefined;
  const target = pane.picture.value?.board.selected.value;
  const verdict = target && pane.verdictOn(target);
  return typeof verdict === "object" ? `${target?.name}. ${verdict.words.slice(1, 4).map((pair) => `${pair.join(": ")}.`).join(" ")}` : undefined;
}

function hint(): string {
  const pane = activePane.value;
  const [isPinned, answers] = [Boolean(pane.picture.value?.board.pinned.value), pane.answers.value];
  if (opening.value) return `Opening ${opening.value}…`;
  if (making.value) return `Making ${making.value}…`;
  if (isChoosing.value) return aboutChoosing();
  if (map.value && !answers?.result) return answers?.problem ? `There is no map: ${answers.problem}.` : "Making the map…";
  if (map.value === "attention") return isPinned ? "Darker red is where people look next, from the cross." : "Darker red is where people look first. Pin the gaze for where they look next.";
  if (map.value === "clutter") return `Clutter is ${answers?.result?.clutter.toFixed(0)} of 100. Darker red is busier.`;
  if (map.value === "legibility") return "Blue letters can be read from the gaze, and orange ones cannot.";
  const result = isNarrow.value && resultInShort(pane);
  if (result) return result;
  if (showing.value === "original") return "This is the picture as it is. Choose “At a glance” for what the eye takes in.";
  if (layer.value) return `${layerTitle.value || "One layer"}. Choose a mode under Settings to go back.`;
  const split = showing.value === "split" ? "The original is left of the divider. " : "";
  if (isOnPhone) return split ? `${split}Tap where someone would look.` : "Tap where someone would look. The rest is what they can make out from there.";
  if (isPinned) return `${split}The eye is on the cross. Click elsewhere to move it, or on it to let it go.`;
  return `${split}Your pointer is the eye, and the rest is what it can make out. A click pins it.`;
}

export function Hint() {
  return (
    <div id="hint" class={isChoosing.value ? "asking" : undefined}>
      <p role="status">{hint()}</p>
      {isChoosing.value && <button onClick={stopChoosing}>Cancel</button>}
    </div>
  );
}
