//! The model's constants, as WGSL. They keep their names.

use askance_model::{bands, colour, crowding, features, sectors, synthesis, table, thresholds};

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

impl Literal for [f32; 2] {
    fn wgsl(&self) -> String {
        format!("vec2f({})", list(self))
    }
}

impl Literal for [f32; 3] {
    fn wgsl(&self) -> String {
        format!("vec3f({})", list(self))
    }
}

impl<const N: usize> Literal for [[f32; 3]; N] {
    fn wgsl(&self) -> String {
        format!("array({})", list(self))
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

pub fn declarations() -> String {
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
        colour: COLOURLESS GLARE SURROUND_OPPOSITE;
        crowding: DISARRAY_OCTAVES DISARRAY_SHARE FAINTEST_CLUTTER GATE_RATIO GATE_RINGS GATE_SPOKES
            GATE_STEP NOISE_STRETCH OWN_CLUTTER RADIAL_NEIGHBOURS SIDE_NEIGHBOURS UPRIGHT_SHARE;
        features: ALONG_LINES CLUTTER_SHARE CONTOUR_COHERENCE EDGE_COVER EDGE_RESIDUE FAINTEST_EDGE FIRST_LEVEL LEVEL_LINES
            OUTLINE_ALONG OUTLINE_STEP RUN_RADIUS STRAIGHTNESS UPRIGHT_LINES;
        synthesis: BLANK MOST_BOOST MOST_REACH OFFSET OWN_WEIGHT SHEETS STRONG_DETAIL TOLERANCE;
        table: ROW_SCALE TABLE_ROWS;
        thresholds: FULL_CONTRAST;
        => FROM_OPPONENT = Matrix(colour::from_opponent());
        => TO_OPPONENT = Matrix(colour::TO_OPPONENT);
        => SIDE_COUNT = crowding::SIDE_NEIGHBOURS.len();
        => RADIAL_COUNT = crowding::RADIAL_NEIGHBOURS.len();
        => SPOKE_PHASE = sectors::SPOKE_PHASE as f32;
        => ZONE_OFFSET = crowding::ZONE_OFFSET.0 as f32;
    };
    constants.map(|(name, value)| format!("const {name} = {value};\n")).concat()
}
