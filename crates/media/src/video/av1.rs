//! The coded pictures inside an AVIF file. Its container is read elsewhere, since ffmpeg before
//! version 7 leaves out alpha, rotation and tiles.

use std::io::{Read, Write};

use super::MAX_PIXELS;
use super::error::Cause;
use super::ffmpeg::{Arguments, ffmpeg};
use super::matrix::{self, Matrix};
use super::process::Process;

/// The unit that begins each frame of a stream, which AVIF may leave out.
const TEMPORAL_DELIMITER: [u8; 2] = [0x12, 0];

/// Among the matrices of ITU-T H.273.
const RESERVED: u16 = 3;

/// Still pictures of one size and depth.
pub struct Av1Pictures<'a> {
    pub coded: &'a [Vec<u8>],
    pub size: [u32; 2],
    /// Bits a sample: 8, 10 or 12.
    pub depth: u8,
    /// The matrix's number in ITU-T H.273, and whether the range is full, if the container says.
    pub coding: Option<(u16, bool)>,
}

impl Av1Pictures<'_> {
    /// RGB, picture after picture. Samples deeper than 8 bits become 16, low byte first.
    pub fn decode(&self) -> Result<Vec<u8>, Cause> {
        let ([width, height], count) = (self.size, self.coded.len());
        let range = self.coding.map_or("auto", |(_, full)| if full { "pc" } else { "tv" });
        // Straight to 16 bits, swscale stops short of white.
        let format = if self.depth > 8 { "gbrp12le,scale,format=rgb48le" } else { "rgb24" };
        // ffmpeg takes lossless RGB for YUV, unless it is tagged as sRGB.
        let planes = match (self.coding, self.depth) {
            (Some((0, _)), 8) => "mergeplanes=0x000102:gbrp,".into(),
            (Some((0, _)), depth) => format!("mergeplanes=0x000102:gbrp{depth}le,"),
            _ => String::new(),
        };
        let number = self.coding.map(|(number, _)| number);
        let matrix =
            number.map_or(Matrix::Tagged, |number| numbered(number).unwrap_or_else(|near| near));
        let to_rgb = matrix.filters(self.size, range);
        let mut command = ffmpeg()?;
        if number == Some(RESERVED) {
            matrix::clear_reserved(&mut command, "av1")?;
        }
        command.words(&format!(
            "-xerror -max_pixels {MAX_PIXELS} -f obu -i pipe:0 -frames:v {count}
             -vf {planes}{to_rgb},format={format} -f rawvideo pipe:1"
        ));
        let (process, mut input, mut output) = Process::start(&mut command)?;
        let mut samples = Vec::new();
        // If either pipe breaks, ffmpeg's exit says why.
        std::thread::scope(|scope| {
            let mut parts = self.coded.iter().flat_map(|picture| {
                [
                    &TEMPORAL_DELIMITER[..],
                    picture.strip_prefix(&TEMPORAL_DELIMITER).unwrap_or(picture),
                ]
            });
            scope.spawn(move || parts.try_for_each(|part| input.write_all(part)));
            let _ = output.read_to_end(&mut samples);
        });
        process.wait()?.decoded()?;
        let expected =
            count * width as usize * height as usize * if self.depth > 8 { 6 } else { 3 };
        (samples.len() == expected)
            .then_some(samples)
            .ok_or(Cause::Damaged("a picture in it is missing".into()))
    }
}

/// By its number in ITU-T H.273. For one that has no conversion, the error is the nearest that has.
fn numbered(number: u16) -> Result<Matrix, Matrix> {
    match number {
        0 | 2 | 4 | 7 => Ok(Matrix::Tagged),
        1 => Ok(Matrix::Bt709),
        RESERVED | 5 | 6 => Ok(Matrix::Bt601),
        8 => Ok(Matrix::YCgCo),
        9 => Ok(Matrix::Bt2020),
        10 => Err(Matrix::Bt2020),
        _ => Err(Matrix::Bt709),
    }
}

pub fn matrix_warning(number: u16) -> Option<String> {
    numbered(number).is_err().then(|| matrix::warning(format_args!("number {number}")))
}
