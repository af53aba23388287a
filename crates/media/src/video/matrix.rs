//! From a video's or an AVIF picture's coded samples to RGB, alike in every version of ffmpeg.
//!
//! Its scaler knows a few matrices. It reads the others as BT.601 until version 7, and from then
//! on refuses them, so frames lose such a tag before they reach it.

use std::process::Command;

use super::error::Cause;
use super::ffmpeg::{Arguments, EXACT_SCALING, ffmpeg};
use super::process::Process;

/// ffmpeg 7's.
const STRICT_LIBAVFILTER: u32 = 10;

#[derive(Clone, Copy, Debug)]
pub enum Matrix {
    /// As each frame's tag says, which must be one that the scaler knows.
    Tagged,
    Bt601,
    Bt709,
    Bt2020,
    YCgCo,
}

impl Matrix {
    /// Filters that end with the scaler, and so leave the format of RGB to the one that follows.
    /// `range` is `pc` for full, `tv` for limited, or `auto` for the frame's own.
    pub fn filters(self, [width, height]: [u32; 2], range: &str) -> String {
        let (tag, name) = match self {
            Self::Tagged => ("auto", "auto"),
            Self::Bt601 => ("smpte170m", "bt601"),
            Self::Bt709 | Self::YCgCo => ("bt709", "bt709"),
            Self::Bt2020 => ("bt2020nc", "bt2020"),
        };
        // Newer scalers also refuse some transfer curves and primaries, though they are not to convert them.
        let scale = format!(
            "setparams=colorspace={tag}:color_primaries=unknown:color_trc=unknown,\
             scale={width}:{height}:in_color_matrix={name}:in_range={range}:{EXACT_SCALING}"
        );
        match self {
            // Y, Cg and Co pass for green, blue and red, and are mixed as ITU-T H.273 says:
            // R = Y - Cg + Co, G = Y + Cg, B = Y - Cg - Co. Opaque alpha takes off the chroma's offset of 1/2.
            Self::YCgCo => format!(
                "{scale}:out_range=pc,format=yuv444p12le,mergeplanes=0x000102:gbrp12le,format=rgba64le,\
                 colorchannelmixer=rg=1:rb=-1:rr=1:gg=1:gb=1:ga=-0.5:bg=1:bb=-1:br=-1:ba=1,\
                 scale={EXACT_SCALING}"
            ),
            _ => scale,
        }
    }
}

/// For a matrix that has no conversion here. `name` is the file's for it.
pub fn warning(name: impl std::fmt::Display) -> String {
    format!(
        "its colour matrix ({name}) is not supported, so colours may be wrong; export it as BT.709"
    )
}

/// Options for the next input, whose matrix has the reserved number. ffmpeg 7 refuses that before
/// any filter can retag it, so it is taken out of the coded stream; earlier versions cannot do that.
pub fn clear_reserved(command: &mut Command, codec: &str) -> Result<(), Cause> {
    let filter = match codec {
        "av1" | "h264" | "hevc" => format!("{codec}_metadata=matrix_coefficients=2"),
        "mpeg2video" => "mpeg2_metadata=matrix_coefficients=2".into(),
        "prores" => "prores_metadata=colorspace=unknown".into(),
        "vp9" => "vp9_metadata=color_space=unknown".into(),
        _ => String::new(),
    };
    // In place of the container's tag.
    command.words("-colorspace:v bt709");
    if !filter.is_empty() && libavfilter_version()? >= Some(STRICT_LIBAVFILTER) {
        command.args(["-bsf:v", &filter]);
    }
    Ok(())
}

/// The program's own version may be a commit's name; its libraries always have numbers.
fn libavfilter_version() -> Result<Option<u32>, Cause> {
    let (_, printed) = Process::run(ffmpeg()?.arg("-version"))?;
    let printed = String::from_utf8_lossy(&printed);
    let numbers = printed.lines().find_map(|line| line.strip_prefix("libavfilter"));
    Ok(numbers.and_then(|numbers| numbers.split('.').next()?.trim().parse().ok()))
}
