// Whose eyes are modelled, in everyday words. An observer is written as the command's `--observer` takes it.

export interface Condition {
  /** The observer's part for it, or none. */
  part: string;
  name: string;
  line: string;
  /** What follows "someone". */
  clause?: string;
}

export const TYPICAL = "typical";

/** The age at which the slider rests for a typical observer. */
export const YOUNG = 20;

export const COLOUR_CONDITIONS: Condition[] = [
  { part: "", name: "Full colour vision", line: "As most people have." },
  { part: "deuteranopia", name: "Green-blind", line: "Deuteranopia. Reds and greens look alike.", clause: "who is green-blind" },
  { part: "protanopia", name: "Red-blind", line: "Protanopia. Reds look dark, and like greens.", clause: "who is red-blind" },
  { part: "tritanopia", name: "Blue-blind", line: "Tritanopia, which is rare. Blues look like greens.", clause: "who is blue-blind" },
];

export const FIELD_CONDITIONS: Condition[] = [
  { part: "", name: "Whole field of view", line: "Nothing is missing." },
  { part: "central-scotoma:3", name: "Blind spot in the middle", line: "As in macular degeneration. What is looked at straight on is missing.", clause: "with a blind spot in the middle" },
  { part: "tunnel:10", name: "Tunnel vision", line: "As in late glaucoma. Only what is near the gaze is left.", clause: "with tunnel vision" },
  { part: "hemianopia:left", name: "Left half blind", line: "Hemianopia, as after a stroke. All left of the gaze is missing.", clause: "with the left half blind" },
  { part: "hemianopia:right", name: "Right half blind", line: "The same, on the right.", clause: "with the right half blind" },
];

export const SPOTS = { "": "The blind middle", "spot:below": "A spot below it", "spot:above": "A spot above it", "spot:left": "A spot to its left", "spot:right": "A spot to its right" };

export const COLOUR_KINDS = ["deuteranopia", "protanopia", "tritanopia"];
export const FIELD_KINDS = ["central-scotoma", "tunnel", "hemianopia"];

const partsOf = (observer: string): string[] => observer.split("+").filter((part) => part !== TYPICAL);

/** The first part that is of one of the `kinds`, or else nothing. */
export function partOf(observer: string, kinds: string[]): string {
  return partsOf(observer).find((part) => kinds.some((kind) => part.startsWith(kind))) ?? "";
}

/** The age or the radius that a part ends in. */
export function numberIn(part: string): number | undefined {
  const digits = part.match(/[\d.]+$/);
  return digits ? Number(digits[0]) : undefined;
}

/** With `part`, which may be empty, in place of any of the `kinds`. */
export function replaced(observer: string, kinds: string[], part: string): string {
  const others = partsOf(observer).filter((other) => !kinds.some((kind) => other.startsWith(kind)));
  return [...others, part].filter(Boolean).sort().join("+") || TYPICAL;
}

/** Two parts are of one condition if only their numbers differ. */
export function conditionOf(part: string): Condition | undefined {
  const kindOf = (it: string) => it.replace(/[\d.]+$/, "");
  return [...COLOUR_CONDITIONS, ...FIELD_CONDITIONS].find((it) => it.part && kindOf(it.part) === kindOf(part));
}

/** Verdicts must be from the spot that the stage shows. With none named, the judge would choose the best. */
export function asShown(observer: string): string {
  return partOf(observer, ["central-scotoma"]) && !partOf(observer, ["spot"]) ? `${observer}+spot:0,0` : observer;
}

/** Such as "age 70, green-blind". */
export function inWords(observer: string): string {
  const named = (part: string) => (part.startsWith("age-") ? `age ${numberIn(part)}` : conditionOf(part)?.name.toLowerCase());
  return partsOf(observer).map(named).filter(Boolean).join(", ") || "a young adult";
}

/** Such as "someone of 70 who is green-blind". */
export function asPerson(observer: string): string {
  const age = numberIn(partOf(observer, ["age-"]));
  const clauses = [age && `of ${age}`, ...[FIELD_KINDS, COLOUR_KINDS].map((kinds) => conditionOf(partOf(observer, kinds))?.clause)].filter(Boolean);
  return clauses.length > 0 ? `someone ${clauses.join(" ")}` : "a young adult";
}

/** The library may write an observer's parts in another order. */
export function isSame(observer: string, other: string): boolean {
  return String(partsOf(observer).sort()) === String(partsOf(other).sort());
}
