//! Named boxes on a picture: a study's areas of interest.

use std::path::Path;

use super::{Sheet, column, read};
use crate::table::{Column, Header, Table};
use crate::{GazeError, Result};

const EXPECTED: &str = "name, x, y, width and height, in the picture's pixels";

const PIXELS: [&str; 3] = ["", "px", "pixels"];
const NAMES: &[&str] = &["name", "target", "aoi", "aoiname", "label", "ialabel", "region", "id"];
const STIMULI: &[&str] = &["stimulus", "image", "picture", "media", "file", "filename"];

/// For each axis, the names of `[its start, its length, its end]`.
const AXES: [[&[&str]; 3]; 2] = [
    [&["x", "left", "x1", "xmin", "ialeft"], &["width", "w"], &["right", "x2", "xmax", "iaright"]],
    [&["y", "top", "y1", "ymin", "iatop"], &["height", "h"], &["bottom", "y2", "ymax", "iabottom"]],
];

pub struct NamedBox {
    /// Empty if the table gives none.
    pub name: String,
    /// The one picture that it is on, if the table says.
    pub stimulus: Option<String>,
    /// Left, top, width and height.
    pub rect: [i64; 4],
}

pub fn read_boxes(path: &Path) -> std::result::Result<Sheet<NamedBox>, GazeError> {
    read(path, ["box", EXPECTED], |header| axes(header).is_some(), boxes)
}

/// For each: its start, its length or end, and whether that is its end.
fn axes(header: &Header) -> Option<[(Column, Column, bool); 2]> {
    let [across, down] = AXES.map(|names| {
        let [start, length, end] =
            names.map(|names| column(header, names, &PIXELS).map(|found| found.0));
        Some((start?, length.or(end)?, length.is_none()))
    });
    Some([across?, down?])
}

fn boxes(table: &mut Table) -> Result<Vec<NamedBox>> {
    // Nobody adds up boxes, but a page may well have one named "Total".
    table.may_have_totals = false;
    let [name, stimulus] =
        [NAMES, STIMULI].map(|names| column(&table.header, names, &[""]).map(|found| found.0));
    let (axes, mut boxes) = (axes(&table.header), Vec::new());
    table.rows(&mut std::io::empty(), |row| {
        let mut rect = [0; 4];
        for (axis, &(start, other, is_end)) in axes.iter().flatten().enumerate() {
            let (start, other_value) = (row.required(start)?, row.required(other)?);
            let length = if is_end { other_value - start } else { other_value };
            if !(1.0..1e9).contains(&length) || start.abs() >= 1e9 {
                return Err(row.fault(
                    other,
                    "gives no box of whole pixels, and fractions of the picture are not taken",
                ));
            }
            (rect[axis], rect[axis + 2]) = (start.round() as i64, length.round() as i64);
        }
        let stimulus = Some(row.text(stimulus).into_owned()).filter(|text| !text.is_empty());
        boxes.push(NamedBox { name: row.text(name).into(), stimulus, rect });
        Ok(())
    })?;
    Ok(boxes)
}
