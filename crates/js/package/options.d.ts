// Made from the library's requests by `UPDATE_TYPES=1 scripts/test askance types`.

export interface Viewing {
  /** The radius in degrees within which the output is the input, 0 to 45. Default: 0.5. */
  foveaDeg?: number;
  /** The constant a of cortical magnification, 1/(r + a), in degrees, 0.1 to 100. Default:
   * 2.78. */
  cmfADeg?: number;
  /** A sector's width as a share of r + a, 0.01 to 0.5. Default: 0.05. */
  sectorStep?: number;
  /** The luminance in cd/m² to which the eye is adapted, 0.1 to 10000. Default: 100. */
  luminance?: number;
  /** Chooses the noise of glance, displace and texture; the same seed gives the same output.
   * Default: 0. */
  seed?: number;
  /** The sRGB colour behind transparent pixels. Default: white. */
  background?: [red: number, green: number, blue: number];
  /** Whose eyes: age-70, protanopia, deuteranopia, tritanopia, central-scotoma:3, tunnel:10,
   * hemianopia:left, spot:below, magnifier:4, or a table of a measured field. Radii are in
   * degrees. Join several with + to combine them. Default: a typical young adult's. */
  observer?: string;
  /** A usual screen at its usual distance; for a page also its viewport, touch and user
   * agent. Other options override it. */
  device?: "phone" | "tablet" | "laptop" | "desktop";
  /** The picture's own pixels per degree, 2 to 1000. Default: the device's, else 45 times the
   * scale. */
  ppd?: number;
  /** A flat screen that shows the picture pixel for pixel, which gives true angles in place
   * of `ppd`. */
  screen?: { diagonal_cm: number; resolution: [number, number]; distance_cm: number };
  /** Device pixels per CSS pixel, 0.1 to 16: 2 for a high-density screenshot. Default: as the
   * file says, else the device's, else 1. */
  scale?: number;
}

export interface Rendering {
  /** How the periphery is modelled. Default: glance. */
  mode?: "mip" | "sectors" | "bands" | "contrast" | "texture" | "glance" | "displace";
  /** How the level of the mip mode grows with eccentricity. Default: physical. */
  curve?: "simple" | "display" | "physical";
  /** The cells of the sectors mode. Default: cortical. */
  grid?: "cortical" | "rect" | "polar";
  /** Where to compute. Default: auto, which takes whichever should finish sooner. */
  backend?: "auto" | "gpu" | "cpu";
}

export interface Checking {
  /** Where the eye rests, in pixels from the top left. Each is judged in turn. Default: the
   * likeliest first fixation. */
  gazes?: [x: number, y: number][];
  /** Boxes in the picture's pixels, by name. Default: the picture's blocks of text. */
  targets?: Record<string, [x: number, y: number, width: number, height: number]>;
  /** A rule that must hold for every target and gaze: visible, readable, comfortable,
   * recognisable, stands-out, 'rank<=3' or 'clutter<=50'. For one target, write
   * NAME:readable. */
  require?: string | Array<string>;
}

export interface Auditing {
  /** A TOML file of pages, rules and ignores. Other options override it, and any inputs take
   * the place of its pages. */
  config?: string;
  /** An observer to judge for, such as age-75 or central-scotoma:3, besides typical, age-65,
   * deuteranopia and protanopia. Text that is too small for one that you give is an error. */
  observers?: string | Array<string>;
  /** A file of known findings, which pass. Only new ones are reported. */
  baseline?: string;
  /** Write the findings into the `baseline`, and pass. Pages that are not audited keep their
   * entries. */
  updateBaseline?: boolean;
  /** Let `output` or `updateBaseline` replace a file that is not askance's, or is damaged. An
   * input is never replaced. */
  force?: boolean;
  /** A usual screen at its usual distance; for a page also its viewport, touch and user
   * agent. Other options override it. */
  device?: "phone" | "tablet" | "laptop" | "desktop";
  /** The picture's own pixels per degree, 2 to 1000. Default: the device's, else 45 times the
   * scale. */
  ppd?: number;
  /** A flat screen that shows the picture pixel for pixel, which gives true angles in place
   * of `ppd`. */
  screen?: { diagonal_cm: number; resolution: [number, number]; distance_cm: number };
}

export interface AuditingPixels {
  /** An observer to judge for, such as age-75 or central-scotoma:3, besides typical, age-65,
   * deuteranopia and protanopia. Text that is too small for one that you give is an error. */
  observers?: string | Array<string>;
  /** A usual screen at its usual distance; for a page also its viewport, touch and user
   * agent. Other options override it. */
  device?: "phone" | "tablet" | "laptop" | "desktop";
  /** The picture's own pixels per degree, 2 to 1000. Default: the device's, else 45 times the
   * scale. */
  ppd?: number;
  /** A flat screen that shows the picture pixel for pixel, which gives true angles in place
   * of `ppd`. */
  screen?: { diagonal_cm: number; resolution: [number, number]; distance_cm: number };
  /** Device pixels per CSS pixel, 0.1 to 16: 2 for a high-density screenshot. Default: as the
   * file says, else the device's, else 1. */
  scale?: number;
}
