//! Crowding: where clutter has like clutter for a neighbour, its parts are displaced by noise.
//!
//! The *gate* that decides where is worked out on a grid of rings and spokes round the gaze, in
//! which the crowding zone has one size at every eccentricity.

use std::f32::consts::TAU;

use crate::units::Degrees;

/// Critical spacing grows in proportion to eccentricity plus this (Song, Levi & Pelli 2014).
pub const ZONE_OFFSET: Degrees = Degrees(0.45);

pub const GATE_SPOKES: usize = 192;

/// The gate's rings are this far apart in the logarithm of `r + ZONE_OFFSET`, so cells are square.
pub const GATE_STEP: f32 = TAU / GATE_SPOKES as f32;

/// Enough to reach the field's edge.
pub const GATE_RINGS: usize = 164;

/// Clutter is read from the level whose cells are this share of `r + ZONE_OFFSET`.
pub const CLUTTER_CELL: f64 = 0.025;

/// The crowding zone reaches this share of `r + ZONE_OFFSET` to either side.
pub const ZONE_HALF_WIDTH: f64 = 0.133;

/// Where neighbours are sought: rings outwards, half-widths to the side, and strength. They lie on an
/// ellipse that is long along the radius. Outer ones crowd more (Chakravarthi et al. 2021).
pub const RADIAL_NEIGHBOURS: [[f32; 3]; 9] = [
    [5.0, 0.0, 1.0],
    [7.0, 0.0, 1.0],
    [5.0, 0.6, 1.0],
    [5.0, -0.6, 1.0],
    [-5.0, 0.0, 0.8],
    [-6.0, 0.0, 0.8],
    [-7.0, 0.0, 0.7],
    [-5.0, 0.6, 0.8],
    [-5.0, -0.6, 0.8],
];

/// The same for each side, mirrored.
pub const SIDE_NEIGHBOURS: [[f32; 3]; 3] = [[0.0, 1.0, 1.0], [3.0, 0.9, 1.0], [-3.0, 0.9, 0.9]];

/// The variance of the pooling that makes a letter's cells share one gate, in square cells.
pub const GATE_POOLING: f64 = 3.0;

/// The neighbours' clutter over a place's own at which the gate starts to open, and is wholly open.
pub const GATE_RATIO: [f32; 2] = [0.63, 0.87];

/// Clutter far below this opens no gate.
pub const FAINTEST_CLUTTER: f32 = 0.002;

/// Only places with clutter of their own are displaced: from the first amount, wholly by the second.
pub const OWN_CLUTTER: [f32; 2] = [0.003, 0.012];

/// Upward and downward displacement is this share of sideways, since most lines are level.
pub const UPRIGHT_SHARE: f32 = 0.9;

/// The largest displacement, in sector widths.
pub const AMPLITUDE: f64 = 1.1;

/// The spacing of the noise's lattice along the displacement, in sector widths.
pub const NOISE_CELL: f64 = 0.5;

/// With the gate shut, this share of the displacement is left, this many octaves finer. It stands
/// for the periphery's uncertainty of position, which limits acuity for letters before blur does.
pub const DISARRAY_SHARE: f32 = 0.1;
pub const DISARRAY_OCTAVES: f32 = 1.2;

/// Across the displacement the lattice is this many times coarser, so strokes are shuffled more
/// than they are bent.
pub const NOISE_STRETCH: f32 = 2.3;

/// What is free to move is read from the level whose cells are this many sector widths.
pub const FREEDOM_CELL: f64 = 0.95;

/// Displacement grows to its full size between these eccentricities, which sets the reading span.
pub const FADE_IN: [Degrees; 2] = [Degrees(0.5), Degrees(2.1)];

/// Displacement fades out between these eccentricities, before the gate ends.
pub const FADE_OUT: [Degrees; 2] = [Degrees(70.0), Degrees(88.0)];

/// Displaced lookups use this many levels, starting with the picture.
pub const WARP_LEVELS: usize = 5;
