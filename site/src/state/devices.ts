// The screens that designs are made for, and a guess at which one a screenshot is of.

import { pixelsPerDegree, type Viewing } from "askance";

export type Device = NonNullable<Viewing["device"]>;

export const DEVICES: Record<Device, string> = { phone: "Phone", tablet: "Tablet", laptop: "Laptop", desktop: "Desktop" };

/** CSS pixels to a degree, at each one's usual distance. `measureDevices` fills it. */
export const CSS_PIXELS_PER_DEGREE = {} as Record<Device, number>;

export async function measureDevices(): Promise<void> {
  for (const device of Object.keys(DEVICES) as Device[]) CSS_PIXELS_PER_DEGREE[device] = await pixelsPerDegree({ device, scale: 1 });
}

export interface Assumption {
  device: Device;
  /** The picture's pixels to each CSS pixel. */
  scale: number;
  /** Where the device came from. */
  origin: string;
  /** Where both came from, as a sentence. */
  reason: string;
  clues: Clues;
}

export interface Clues {
  width: number;
  height: number;
  /** The scale that the visitor gives. */
  given?: number;
  /** The scale that the file gives. */
  marked?: number;
  /** This screen's scale, for what was pasted or captured. */
  screen?: number;
  /** Whether the audit has found nearly all its text large at a scale under 2. False rules that out, as for a capture, whose text changes. */
  hasLargeText?: boolean;
}

/** The widths in CSS pixels of common phones, and of the frames that designers draw for them. */
const PHONE_WIDTHS = [320, 360, 375, 390, 393, 402, 412, 414, 420, 428, 430, 440];

/** The same for tablets, with their heights. Their widths alone are those of many windows. */
const TABLET_SIZES = [[744, 1133], [768, 1024], [810, 1080], [820, 1180], [834, 1112], [834, 1194], [834, 1210], [1024, 1366], [1032, 1376]];

/** In pixels. No phone's screenshot is wider when upright, and few computers' are narrower. */
const WIDEST_PHONE = 1320;
const NARROWEST_COMPUTER = 1200;

/** In pixels. A picture at least this wide is more likely of a dense screen than of a very wide one. */
const NARROWEST_DENSE = 2561;

function handheldOf({ width, height }: Clues): Pick<Assumption, "device" | "scale"> | undefined {
  const [short, long] = [Math.min(width, height), Math.max(width, height)];
  // A phone on its side must be longer than a computer's 16:9.
  const isPhoneShaped = short <= WIDEST_PHONE && (height > width ? long >= 1.5 * short : long >= 2.1 * short && long <= 2.25 * short && short !== 1080);
  for (const scale of [1, 2, 3]) {
    if (isPhoneShaped && PHONE_WIDTHS.includes(short / scale)) return { device: "phone", scale };
    const isTablet = TABLET_SIZES.some((size) => size[0] * scale === short && size[1] * scale === long);
    if (isTablet && (scale === 2 || height > width)) return { device: "tablet", scale };
  }
}

/** With where it came from. */
function scaleOn(device: Device, clues: Clues): [number, string] {
  const { width, height, given, marked, screen, hasLargeText } = clues;
  const bySize = handheldOf(clues);
  if (given) return [given, "yours"];
  if (marked) return [marked, "the file’s own"];
  if (bySize) return [bySize.scale, "guessed from its size"];
  if (device === "phone" || device === "tablet") return [device === "phone" ? 3 : 2, `a ${device}’s usual one`];
  if (hasLargeText) return [Math.max(2, screen ?? 2), "guessed from the size of its text"];
  if (screen) return [screen, "this screen’s"];
  return [width >= NARROWEST_DENSE || (width === 2560 && height >= 1600) ? 2 : 1, "guessed from its size"];
}

/** `origin` is where the device came from. */
export function assumeOn(device: Device, clues: Clues, origin = "yours"): Assumption {
  const [scale, scaleOrigin] = scaleOn(device, clues);
  const reason = origin === scaleOrigin ? `Both are ${origin}.` : `The device is ${origin}, and the scale ${scaleOrigin}.`;
  return { device, scale, origin, reason, clues };
}

/** `chosen` is the device that the visitor chose last. It holds unless the picture's size speaks against it. */
export function assume(clues: Clues, chosen: Device | null): Assumption {
  const bySize = handheldOf(clues);
  const fits = !bySize && (chosen === "laptop" || chosen === "desktop" || clues.width < NARROWEST_COMPUTER);
  return chosen && fits ? assumeOn(chosen, clues, "your last choice") : assumeOn(bySize?.device ?? "laptop", clues, "guessed from its size");
}
