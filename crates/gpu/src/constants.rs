//! The model's constants, as WGSL. They keep their names.

use std::sync::LazyLock;

use askance_model::observer::measured;
use askance_model::units::Degrees;
use askance_model::*;

trait Literal {
    fn wgsl(&self) -> String;
}

impl Literal for f32 {
    fn wgsl(&self) -> String {
        format!("{self:?}f")
    }
}

/// Untyped, so that it serves as a signed or unsigned integer or a float.
impl Literal for usize {
    fn wgsl(&self) -> String {
        self.to_string()
    }
}

/// A vector, or past four values an array.
impl<const N: usize> Literal for [f32; N] {
    fn wgsl(&self) -> String {
        if N > 4 { format!("array({})", list(self)) } else { format!("vec{N}f({})", list(self)) }
    }
}

impl Literal for u32 {
    fn wgsl(&self) -> String {
        self.to_string()
    }
}

impl<const N: usize> Literal for [u32; N] {
    fn wgsl(&self) -> String {
        format!("vec{N}u({})", list(self))
    }
}

/// Sizes in pixels, and other pairs that are signed in shaders.
impl Literal for [usize; 2] {
    fn wgsl(&self) -> String {
        format!("vec2i({})", list(self))
    }
}

impl Literal for Degrees {
    fn wgsl(&self) -> String {
        (self.0 as f32).wgsl()
    }
}

/// Its columns.
struct Matrix([[f32; 3]; 3]);

impl Literal for Matrix {
    fn wgsl(&self) -> String {
        format!("mat3x3f({})", list(&self.0))
    }
}

fn list(values: &[impl Literal]) -> String {
    values.iter().map(Literal::wgsl).collect::<Vec<_>>().join(", ")
}

/// Squares of gradients are stored times this, which keeps those of faint edges within half floats.
pub const SQUARES: f32 = 4096.0;

/// To use a constant of the model in a shader, list it here under its module.
pub static DECLARATIONS: LazyLock<String> = LazyLock::new(|| {
    macro_rules! declare {
        ($($module:ident: $($name:ident)+;)+ $(=> $derived:ident = $value:expr;)+) => {
            [
                $($((stringify!($name), $module::$name.wgsl()),)+)+
                $((stringify!($derived), $value.wgsl()),)+
            ]
        };
    }
    let constants = declare! {
        bands: AMPLITUDE_PER_RMS PEAK_GAIN;
        colour: COLOURFULNESS COLOURLESS GLARE LEAST_FADE LEAST_PURITY PURITY_GAIN PURITY_POWER RESTORED_FROM
            SRGB_KNEE SRGB_KNEE_LIGHT SRGB_OFFSET SRGB_POWER SRGB_SCALE SRGB_SLOPE SURROUND_OPPOSITE;
        crowding: ACUITY_AT_GAZE ACUITY_EDGE BOUMA_ABOVE BOUMA_BELOW BOUMA_LEFT BOUMA_RIGHT CAPACITY
            CHOICE_BITS CUT CUT_BYTE FAINTER_NEIGHBOUR INNER_REACH LARGER_NEIGHBOUR NARROWEST_TURNED NEIGHBOURS
            OUTER_REACH PAIR_GAP PAIR_OVERLAP PAIR_STEP SAME_SYMBOL SEARCH_SIZES SIDE_REACH SMALLER_NEIGHBOUR
            TURNED_BYTE TURNED_CHANCE UNSHARED_ROW_WEIGHT WIDTH_AS_SIZE ZONE_EDGE ZONE_OFFSET;
        displacement: FOOTPRINT_TAPS LATTICE_SHIFT LEAST_SHIFT MOST_ELONGATION NOISE_STRETCH OWN_CLUTTER
            UPRIGHT_SHARE;
        features: ALONG_LINES CLUTTER_SHARE CONTOUR_COHERENCE EDGE_COVER EDGE_RESIDUE FAINTEST_EDGE FIRST_LEVEL
            HOLD_REACH LEAST_ENERGY LEVEL_LINES OUTLINE_ALONG OUTLINE_STEP RUN RUN_RADIUS STRAIGHTNESS
            UPRIGHT_LINES;
        geometry: ATAN_TERMS;
        kernel: MAX_TAPS;
        marks: BALANCE BALANCED_FIELD BAR_FILL BAR_LENGTH BLOCK_SIDE BOTH_SIDES CELL_BITS COLUMN_ASPECT COLUMN_FIELD COLUMN_LENGTH
            CORE_STEP FAINTEST_STEP FIRST_CORE FRAME_SAMPLES FRAMES FULL_BOX HEIGHT_FIELD HIDDEN_UNITS HISTOGRAM_BINS INPUTS
            LETTER_ASPECT MARK_BLOCK MARK_CELL MARK_MARGIN MOST_STEPS NO_CELL OBJECT_ASPECT OBJECT_FIELD OPEN_STEPS
            PLAIN_LENGTH PLAIN_ROWS PLAIN_SPAN ROW_ASPECT ROW_FIELD SAMPLES SCALED_TONES SHADOW_STEP SHORTER_WALK SHORTEST SIDE_EIGHTHS SIDE_RADIUS
            SMALLEST_OBJECT STEP_FIELD STEP_UNIT TONE_WEIGHTS WEIGHT_BITS WIDTH_FIELD;
        measured: MAP_CELLS MAP_END;
        noise: KEY_STEPS SCRAMBLE_FACTORS SCRAMBLE_SHIFTS;
        sectors: FIXED_POINT;
        synthesis: BLANK_GRADE COSTLIEST_MATCH DARKER_ALLOWED DARKEST DIAGONAL_SHARE FAINTER_GRADES FAINTEST_LONG_EDGE FINEST_CELLS
            GRADES_PER_DOUBLING JOLT LEAST_GAP LONE_REACH LONE_SAMPLES LONE_SPREAD LONG_EDGE_PLACES LONG_EDGE_STRIDE
            MATCH_COSTS MOST_REACH NEAREST_MATCH OWN_WEIGHT SHEETS STRAIGHT_GRADES TRIED_OFFSETS;
        table: FIELD_EDGE ROW_SCALE TABLE_ROWS;
        thresholds: FULL_CONTRAST;
        => FROM_CONES = Matrix(colour::from_cones());
        => TO_CONES = Matrix(colour::TO_CONES);
        => TO_OPPONENT = Matrix(colour::TO_OPPONENT);
        => SPOKE_PHASE = sectors::SPOKE_PHASE as f32;
        => FINE_MARGIN = crate::window::FINE_MARGIN;
        => STALE_SIDE = crate::crowding::STALE_SIDE;
        => SQUARES = SQUARES;
    };
    constants.map(|(name, value)| format!("const {name} = {value};\n")).concat()
});
