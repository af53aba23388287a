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

/// Each inner array is a column.
impl Literal for [[f32; 3]; 3] {
    fn wgsl(&self) -> String {
        format!("mat3x3f({})", list(self.as_flattened()))
    }
}

impl<const N: usize> Literal for [(i32, f32); N] {
    fn wgsl(&self) -> String {
        format!("array({})", list(&self.map(|(whole, value)| [whole as f32, value])))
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
        colour: COLOURLESS GLARE SURROUND_OPPOSITE TO_OPPONENT;
        crowding: DISARRAY_OCTAVES DISARRAY_SHARE FAINTEST_CLUTTER GATE_RATIO GATE_RINGS GATE_SPOKES
            GATE_STEP NOISE_STRETCH OWN_CLUTTER RADIAL_NEIGHBOURS UPRIGHT_SHARE;
        features: CONTOUR_COHERENCE EDGE_COVER EDGE_RESIDUE FAINTEST_EDGE FIRST_LEVEL LEVEL_LINES
            OUTLINE_STEP RUN_RADIUS STRAIGHTNESS UPRIGHT_LINES;
        synthesis: BLANK DISAGREEMENT MOST_BOOST OFFSET OWN_WEIGHT SHEETS TOLERANCE;
        table: ROW_SCALE TABLE_ROWS;
        thresholds: FULL_CONTRAST;
        => FROM_OPPONENT = colour::from_opponent();
        => RADIAL_COUNT = crowding::RADIAL_NEIGHBOURS.len();
        => SPOKE_PHASE = sectors::SPOKE_PHASE as f32;
        => ZONE_OFFSET = crowding::ZONE_OFFSET.0 as f32;
    };
    constants.map(|(name, value)| format!("const {name} = {value};\n")).concat()
}
