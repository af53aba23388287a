// What the audit found in each picture.

import { useSignal } from "@preact/signals";
import { COLOURS } from "../drawing";
import { downloadFindings } from "../state/downloads";
import { affected, groupsOf, inEverydayWords, picked, type Group } from "../state/findings";
import { sentence } from "../state/messages";
import { panes, secondPicture, type Pane } from "../state/panes";
import type { Picture } from "../state/picture";
import { map, showing } from "../state/view";
import type { Findings } from "../work/judging";
import { Pixels } from "./controls";
import { viewports } from "./viewport";

/** More causes than this are listed when they are asked for. */
const FIRST_LISTED = 25;

interface Props {
  pane: Pane;
  picture: Picture;
  findings: Findings;
}

function ShowButton({ pane, picture, findings, group: { key, boxes } }: Props & { group: Group }) {
  const isPicked = picked.value?.findings === findings && picked.value.key === key;
  const toggle = () => {
    picked.value = isPicked ? null : { findings, key };
    if (isPicked) return;
    const [[x, y, width, height], viewport] = [boxes[0], viewports[pane.index]];
    // Anywhere else the simulation would hide it.
    if (showing.value !== "original") picture.board.pinned.value = picture.within([x + width / 2, y + height / 2]);
    map.value = null;
    viewport?.reveal(boxes[0]);
    viewport?.element.scrollIntoView({ block: "nearest" });
  };
  return (
    <button aria-pressed={isPicked} onClick={toggle}>
      {boxes.length === 1 ? "Show this place" : `Show these ${boxes.length} places`}
    </button>
  );
}

function Cause({ group, closeUp, ...rest }: Props & { group: Group; closeUp?: ImageData }) {
  const { key, level, worst } = group;
  if (!worst) return null;
  return (
    <li class="card finding">
      <h4>
        <span class="label" style={{ background: COLOURS[level] }}>
          {key}
        </span>
        <span>
          {level === "error" ? "Error" : "Warning"}: {worst.title}
        </span>
      </h4>
      {closeUp && <Pixels class="close-up" image={closeUp} style={{ width: `${closeUp.width / rest.picture.viewing.value.scale}px` }} />}
      <p>
        {inEverydayWords(worst.message, rest.findings)} It affects {affected(worst, rest.findings)}.
      </p>
      <p class="fix">{inEverydayWords(worst.fix, rest.findings)}</p>
      <ShowButton group={group} {...rest} />
    </li>
  );
}

function Audited(props: Props) {
  const { pane, picture, findings } = props;
  const [groups, listsAll] = [groupsOf(findings, picture), useSignal(false)];
  const [causes, reasons] = [groups.filter((group) => group.worst), groups.filter((group) => !group.worst)];
  return (
    <>
      {[...findings.warnings, ...findings.notes].map((note) => (
        <p key={note}>{inEverydayWords(note, findings)}</p>
      ))}
      {/\.(jpe?g|jfif)$/i.test(picture.name) && <p>JPEG blurs faint text, which may then be missed. A PNG is checked more surely.</p>}
      <ol>
        {causes.slice(0, listsAll.value ? undefined : FIRST_LISTED).map((group, index) => (
          <Cause key={group.key} group={group} closeUp={findings.closeUps[index]} {...props} />
        ))}
      </ol>
      {causes.length > FIRST_LISTED && (
        <button aria-pressed={listsAll.value} onClick={() => (listsAll.value = !listsAll.value)}>
          List all {causes.length}
        </button>
      )}
      <h4>Not decided</h4>
      <ul class="undecided">
        {reasons.map((group) => (
          <li key={group.key}>
            <p>{sentence(group.boxes.length > 0 ? `some text: ${group.key}` : String(group.key))}</p>
            {group.boxes.length > 0 && <ShowButton group={group} {...props} />}
          </li>
        ))}
      </ul>
      <button onClick={() => downloadFindings(pane)}>Download these findings</button>
    </>
  );
}

export function FindingsList() {
  const audited = panes.value.filter((pane) => pane.ownsPicture.value);
  return audited.map((pane) => {
    const [picture, { result, problem }] = [pane.picture.value!, pane.findings.value ?? {}];
    return (
      <div key={picture.id} class="stack audited">
        <h3 class={secondPicture.value ? undefined : "unseen"}>{secondPicture.value ? pane.title : picture.name}</h3>
        <p class="summary" role="status">
          {result?.summary ?? (problem ? `Nothing was checked. ${problem}.` : "Checking its text…")}
        </p>
        {result && <Audited pane={pane} picture={picture} findings={result} />}
      </div>
    );
  });
}
