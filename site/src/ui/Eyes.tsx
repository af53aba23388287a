// Whose eyes are modelled.

import { useSignal } from "@preact/signals";
import { COLOUR_CONDITIONS, COLOUR_KINDS, FIELD_CONDITIONS, FIELD_KINDS, SPOTS, TYPICAL, YOUNG, conditionOf, numberIn, partOf, replaced, type Condition } from "../state/observers";
import { panes, secondObserver, secondPicture, setObserver } from "../state/panes";
import { Choice, Segments, Select, Slider } from "./controls";

const OLDEST = 90;

/** In degrees. */
const RADII: Record<string, number[]> = { "central-scotoma": [0.5, 15], tunnel: [1, 30] };

/** Whom a typical observer is first compared with. */
const OLDER = "age-75";

function Conditions({ legend, conditions, part, onChange }: { legend: string; conditions: Condition[]; part: string; onChange: (part: string) => void }) {
  return (
    <fieldset>
      <legend>{legend}</legend>
      {conditions.map((condition) => (
        <Choice key={condition.name} group={legend} label={condition.name} line={condition.line} isOn={condition === (conditionOf(part) ?? conditions[0])} onChange={() => onChange(condition.part)} />
      ))}
    </fieldset>
  );
}

export function Eyes() {
  const side = useSignal(1);
  const isComparing = secondObserver.value !== null;
  const index = isComparing ? side.value : 0;
  const observer = panes.value[index].observer.value;
  const change = (kinds: string[], part: string) => setObserver(index, replaced(observer, kinds, part));
  const compare = (isOn: boolean) => {
    side.value = 1;
    if (isOn) setObserver(1, observer === TYPICAL ? OLDER : TYPICAL);
    else secondObserver.value = null;
  };
  const [age, field] = [numberIn(partOf(observer, ["age-"])) ?? YOUNG, partOf(observer, FIELD_KINDS)];
  const [[fieldKind], radius] = [field.split(":"), numberIn(field)];
  return (
    <div class="stack">
      {secondPicture.value ? <p>These eyes see both pictures. To set two observers side by side, close the second picture.</p> : <Choice label="Set two observers side by side" isOn={isComparing} onChange={compare} />}
      {isComparing && <Segments label="The observer to change" name="side" value={index} options={[[0, "Change the first"], [1, "Change the second"]]} onChange={(it) => (side.value = it)} />}
      <Slider label="Age" line="With age, fine and faint detail fades, and print must be larger." value={age} words={`${age} years`} range={[YOUNG, OLDEST]} step={1} onChange={(it) => change(["age-"], it > YOUNG ? `age-${it}` : "")} />
      <Conditions legend="Colours" conditions={COLOUR_CONDITIONS} part={partOf(observer, COLOUR_KINDS)} onChange={(part) => change(COLOUR_KINDS, part)} />
      <Conditions legend="Field of view" conditions={FIELD_CONDITIONS} part={field} onChange={(part) => change([...FIELD_KINDS, "spot"], part)} />
      {radius !== undefined && <Slider label="Its radius" line="A thumb’s width at arm’s length is about 2°." value={radius} words={`${radius}°`} range={RADII[fieldKind]} step={0.5} onChange={(it) => change(FIELD_KINDS, `${fieldKind}:${it}`)} />}
      {fieldKind === "central-scotoma" && <Select label="Looks with" name="spot" value={partOf(observer, ["spot"])} options={Object.entries(SPOTS)} onChange={(part) => change(["spot"], part)} />}
      <p class="line">These are typical cases, not diagnoses. People with one condition differ widely.</p>
    </div>
  );
}
