import { activePane } from "../state/panes";
import { changeSettings, settings } from "../state/settings";
import { map, show, showing, shownZoom, stepZoom, zoom, type Showing } from "../state/view";
import type { MapName } from "../work/judging";
import { Segments, Select } from "./controls";

const SHOWINGS: [Showing | null, string][] = [["glance", "At a glance"], ["original", "Original"], ["split", "Split"]];
export const MAPS: [MapName | null, string][] = [[null, "None"], ["attention", "Attention"], ["clutter", "Clutter"], ["legibility", "Legibility"]];

export function togglePin(): void {
  const board = activePane.value.picture.value?.board;
  if (board) board.pinned.value = board.pinned.value ? null : board.gaze.value;
}

export function Toolbar() {
  const [isPinned, hasPanel] = [Boolean(activePane.value.picture.value?.board.pinned.value), settings.value.panel_shown];
  return (
    <div id="toolbar">
      <Segments label="Show the picture" name="showing" value={map.value ? null : showing.value} options={SHOWINGS} onChange={(wanted) => wanted && show(wanted)} />
      <button id="pin" aria-pressed={isPinned} onClick={togglePin}>
        Pin<span class="wide"> the gaze</span>
      </button>
      <Select label="Map" name="map" value={map.value} options={MAPS} onChange={(wanted) => (map.value = wanted)} />
      <div id="zoom" class="segments" role="group" aria-label="Zoom">
        <button aria-label="Zoom out" onClick={() => stepZoom(-1)}>
          −
        </button>
        <span id="percent">{Math.round(100 * shownZoom.value)}%</span>
        <button aria-label="Zoom in" onClick={() => stepZoom(1)}>
          +
        </button>
        <button aria-pressed={zoom.value === null} onClick={() => (zoom.value = null)}>
          Fit
        </button>
        <button aria-pressed={zoom.value === 1} onClick={() => (zoom.value = 1)}>
          True size
        </button>
      </div>
      <button id="controls" class={hasPanel ? "wide" : undefined} onClick={() => changeSettings({ panel_shown: !hasPanel })}>
        {hasPanel ? "Hide panel" : "Show panel"}
      </button>
    </div>
  );
}
