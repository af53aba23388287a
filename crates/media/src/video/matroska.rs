//! Just enough Matroska (RFC 9559) to carry RGBA frames through a pipe, each with its own time,
//! and to read how a file's pictures are turned.

use std::io::{self, Read, Write};

const EBML: u32 = 0x1a45_dfa3;
const DOC_TYPE: u32 = 0x4282;
const SEGMENT: u32 = 0x1853_8067;
const INFO: u32 = 0x1549_a966;
const TIMESTAMP_SCALE: u32 = 0x2a_d7b1;
const TRACKS: u32 = 0x1654_ae6b;
const TRACK_ENTRY: u32 = 0xae;
const TRACK_NUMBER: u32 = 0xd7;
const TRACK_TYPE: u32 = 0x83;
const DEFAULT_DURATION: u32 = 0x23_e383;
const CODEC_ID: u32 = 0x86;
const VIDEO: u32 = 0xe0;
const PIXEL_WIDTH: u32 = 0xb0;
const PIXEL_HEIGHT: u32 = 0xba;
const UNCOMPRESSED_FOURCC: u32 = 0x2e_b524;
const PROJECTION: u32 = 0x7670;
const PROJECTION_TYPE: u32 = 0x7671;
const POSE_YAW: u32 = 0x7673;
const POSE_PITCH: u32 = 0x7674;
const POSE_ROLL: u32 = 0x7675;
const CLUSTER: u32 = 0x1f43_b675;
const TIMESTAMP: u32 = 0xe7;
const BLOCK_GROUP: u32 = 0xa0;
const BLOCK: u32 = 0xa1;
const SIMPLE_BLOCK: u32 = 0xa3;

const UNKNOWN_SIZE: u64 = (1 << 56) - 1;
/// Track 1, at its cluster's time, a key frame.
const BLOCK_HEADER: [u8; 4] = [0x81, 0, 0, 0x80];

fn start_of(id: u32, size: u64) -> Vec<u8> {
    let id = &id.to_be_bytes()[id.leading_zeros() as usize / 8..];
    [id, &(1 << 56 | size).to_be_bytes()].concat()
}

fn element(id: u32, content: &[u8]) -> Vec<u8> {
    [&start_of(id, content.len() as u64), content].concat()
}

fn number(id: u32, value: u64) -> Vec<u8> {
    element(id, &value.to_be_bytes())
}

/// Begins a stream whose times are in microseconds.
pub fn header([width, height]: [u32; 2], frames_per_second: f64) -> Vec<u8> {
    let video = [
        number(PIXEL_WIDTH, width.into()),
        number(PIXEL_HEIGHT, height.into()),
        element(UNCOMPRESSED_FOURCC, b"RGBA"),
    ];
    let track = [
        number(TRACK_NUMBER, 1),
        number(TRACK_TYPE, 1),
        number(DEFAULT_DURATION, (1e9 / frames_per_second) as u64),
        element(CODEC_ID, b"V_UNCOMPRESSED"),
        element(VIDEO, &video.concat()),
    ];
    [
        element(EBML, &element(DOC_TYPE, b"matroska")),
        start_of(SEGMENT, UNKNOWN_SIZE),
        element(INFO, &number(TIMESTAMP_SCALE, 1000)),
        element(TRACKS, &element(TRACK_ENTRY, &track.concat())),
    ]
    .concat()
}

pub fn write_frame(to: &mut impl Write, pixels: &[u8], time_us: u64) -> io::Result<()> {
    let block = start_of(SIMPLE_BLOCK, (BLOCK_HEADER.len() + pixels.len()) as u64);
    let before = [number(TIMESTAMP, time_us), block, BLOCK_HEADER.into()].concat();
    to.write_all(&[start_of(CLUSTER, (before.len() + pixels.len()) as u64), before].concat())?;
    to.write_all(pixels)
}

/// The frames of a stream with one track.
pub struct Frames<R> {
    from: R,
    cluster_time: u64,
}

impl<R: Read> Frames<R> {
    pub fn new(from: R) -> Self {
        Self { from, cluster_time: 0 }
    }

    /// Fills `pixels` and gives the frame's timestamp. The end of the stream is `UnexpectedEof`.
    pub fn read(&mut self, pixels: &mut [u8]) -> io::Result<u64> {
        loop {
            let (id, size) = next_element(&mut self.from)?;
            match id {
                SEGMENT | CLUSTER | BLOCK_GROUP => {}
                TIMESTAMP => self.cluster_time = big_endian(&mut self.from, 0, size)?,
                SIMPLE_BLOCK | BLOCK if size == (BLOCK_HEADER.len() + pixels.len()) as u64 => {
                    let mut header = BLOCK_HEADER;
                    self.from.read_exact(&mut header)?;
                    self.from.read_exact(pixels)?;
                    let offset = i16::from_be_bytes([header[1], header[2]]);
                    return Ok(self.cluster_time.saturating_add_signed(offset.into()));
                }
                SIMPLE_BLOCK | BLOCK => return Err(io::Error::other("a frame has the wrong size")),
                _ => skip(&mut self.from, size)?,
            }
        }
    }
}

/// How a track's frames are to be shown: mirrored left to right, and then turned.
#[derive(Clone, Copy, Debug, Default)]
pub struct Pose {
    pub is_mirrored: bool,
    /// Anticlockwise, 0 to 3.
    pub quarter_turns: u8,
}

impl Pose {
    pub fn is_sideways(self) -> bool {
        self.quarter_turns % 2 == 1
    }
}

/// Of each video track of a file, in order. Panoramas, tilts and odd angles count as upright.
pub fn poses(mut from: impl Read) -> io::Result<Vec<Pose>> {
    /// Angles are in degrees.
    #[derive(Default)]
    struct Projection {
        is_panorama: bool,
        yaw: f64,
        pitch: f64,
        roll: f64,
    }
    let mut tracks: Vec<Projection> = Vec::new();
    loop {
        let (id, size) = next_element(&mut from)?;
        match (id, tracks.last_mut()) {
            (CLUSTER, _) => break,
            (SEGMENT | TRACKS | TRACK_ENTRY | PROJECTION, _) => {}
            (VIDEO, _) => tracks.push(Projection::default()),
            (PROJECTION_TYPE, Some(track)) => {
                track.is_panorama = big_endian(&mut from, 0, size)? != 0
            }
            (POSE_YAW, Some(track)) => track.yaw = float(&mut from, size)?,
            (POSE_PITCH, Some(track)) => track.pitch = float(&mut from, size)?,
            (POSE_ROLL, Some(track)) => track.roll = float(&mut from, size)?,
            _ => skip(&mut from, size)?,
        }
    }
    let pose = |Projection { is_panorama, yaw, pitch, roll }| {
        if is_panorama || pitch != 0.0 || yaw % 180.0 != 0.0 || roll.round() % 90.0 != 0.0 {
            return Pose::default();
        }
        Pose { is_mirrored: yaw != 0.0, quarter_turns: (roll / 90.0).round().rem_euclid(4.0) as u8 }
    };
    Ok(tracks.into_iter().map(pose).collect())
}

/// Its id, and the size of its content.
fn next_element(from: &mut impl Read) -> io::Result<(u32, u64)> {
    let (id, _) = variable_integer(from)?;
    let (size, marker) = variable_integer(from)?;
    Ok((id as u32, size ^ marker))
}

fn skip(from: &mut impl Read, bytes: u64) -> io::Result<()> {
    io::copy(&mut from.take(bytes), &mut io::sink()).map(drop)
}

/// The value with the bit that marks its length, and that bit alone.
fn variable_integer(from: &mut impl Read) -> io::Result<(u64, u64)> {
    let first = big_endian(from, 0, 1)?;
    let more = u64::from((first as u8).leading_zeros().min(7));
    Ok((big_endian(from, first, more)?, 1 << (7 * (more + 1))))
}

fn float(from: &mut impl Read, bytes: u64) -> io::Result<f64> {
    let bits = big_endian(from, 0, bytes)?;
    Ok(if bytes == 4 { f32::from_bits(bits as u32).into() } else { f64::from_bits(bits) })
}

fn big_endian(from: &mut impl Read, high: u64, bytes: u64) -> io::Result<u64> {
    (0..bytes).try_fold(high, |value, _| {
        let mut byte = [0];
        from.read_exact(&mut byte)?;
        Ok(value << 8 | u64::from(byte[0]))
    })
}
