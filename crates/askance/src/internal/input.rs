//! Telling a picture, a video and a page apart, and opening each.

use std::ffi::OsString;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow};
use askance_media::video::{self, Info, Reader};
use askance_media::{Limits, Scale};
use image::DynamicImage;

use super::Run;
#[cfg(feature = "pages")]
use super::capture::Visitor;
use crate::jobs::{Control, Geometry, JobError, Page, Visit};
use crate::scene::inventory::Inventory;
use crate::{MAX_PIXELS, MAX_SIDE};

#[derive(Clone)]
enum Kind {
    Picture,
    Video,
    #[cfg(feature = "pages")]
    Page(askance_browser::Address),
}

/// What the user named. Only a file's first bytes have been read.
#[derive(Clone)]
pub struct Input {
    kind: Kind,
    /// For messages. An address has none of the parts that may be secret.
    pub name: String,
    /// The same, but a file keeps the path that was given.
    pub as_given: String,
    /// For naming outputs.
    pub stem: OsString,
    /// Its path, unless it is an address on the web.
    pub file: Option<PathBuf>,
    /// Whether it is from a sitemap or a list, and so may not lead to another origin.
    pub(crate) is_listed: bool,
}

/// What [`Input::first_picture`] gives.
#[non_exhaustive]
pub struct FirstPicture {
    /// RGB or RGBA, with 8 or 16 bits a sample.
    pub image: DynamicImage,
    /// The scale that the file is marked with, or that the page was captured at.
    pub marked: Option<Scale>,
    /// The video, if this is its first frame.
    pub video: Option<Info>,
    /// What could not be honoured.
    pub warnings: Vec<String>,
}

pub enum Content {
    /// RGB or RGBA, with 8 or 16 bits a sample.
    Still(DynamicImage),
    Video(Info),
}

/// An input that is open.
pub struct Source {
    pub content: Content,
    pub marked: Option<Scale>,
    /// A point for each of [`Page::look_at`].
    pub looked_at: Vec<[f64; 2]>,
    pub visit: Option<Visit>,
    pub document: Option<Document>,
}

/// What a page says of its picture. Lengths are in the picture's pixels.
pub struct Document {
    pub contents: crate::scene::Contents,
    pub page_height: f64,
    /// The height of the browser's window.
    pub screen_height: usize,
}

impl Input {
    /// Fails only for an address that cannot be used.
    pub fn new(given: &Path) -> Result<Self> {
        #[cfg(feature = "pages")]
        if let Some(address) = askance_browser::Address::of_input(given).transpose()? {
            let (name, stem, file) = (address.to_string(), address.stem().into(), address.file());
            let as_given = if given.is_file() { given.display().to_string() } else { name.clone() };
            return Ok(Self {
                kind: Kind::Page(address),
                name,
                as_given,
                stem,
                file,
                is_listed: false,
            });
        }
        Ok(Self {
            kind: if video::is_video(given) { Kind::Video } else { Kind::Picture },
            name: given.display().to_string(),
            as_given: given.display().to_string(),
            stem: given.file_stem().unwrap_or_default().to_owned(),
            file: Some(given.to_owned()),
            is_listed: false,
        })
    }

    /// The same for two spellings of one input. It may hold secrets.
    pub(crate) fn identity(&self) -> OsString {
        #[cfg(feature = "pages")]
        if let Kind::Page(address) = &self.kind {
            return address.url().as_str().into();
        }
        let path = self.file.clone().unwrap_or_default();
        path.canonicalize().unwrap_or(path).into()
    }

    /// Its address with any secrets, if it is on the web.
    pub(crate) fn url(&self) -> Option<&url::Url> {
        #[cfg(feature = "pages")]
        if let Kind::Page(address) = &self.kind {
            return self.file.is_none().then(|| address.url());
        }
        None
    }

    /// Up to `most_bytes` of it. What is on the web is fetched with the login of `page`.
    #[cfg_attr(not(feature = "pages"), expect(unused_variables))]
    pub(crate) fn bytes(&self, most_bytes: u64, page: &Page, run: &Run) -> Result<Vec<u8>> {
        #[cfg(feature = "pages")]
        if let (Kind::Page(address), None) = (&self.kind, &self.file) {
            let geometry = Geometry::default();
            return Visitor { address, name: &self.name, page, geometry, run }.fetch(most_bytes);
        }
        let mut bytes = Vec::new();
        File::open(self.file.clone().unwrap_or_default())
            .and_then(|file| file.take(most_bytes).read_to_end(&mut bytes))
            .map_err(|cause| {
                anyhow!("{}: cannot be read ({}); check its name", self.as_given, cause.kind())
            })?;
        Ok(bytes)
    }

    /// Whether ffmpeg opens it.
    pub fn is_video(&self) -> bool {
        matches!(self.kind, Kind::Video)
    }

    /// Whether the browser opens it.
    pub fn is_page(&self) -> bool {
        !matches!(self.kind, Kind::Picture | Kind::Video)
    }

    /// Reads a picture or a video's first frame, or captures a page.
    pub fn first_picture(
        &self,
        page: &Page,
        geometry: Geometry,
        control: &Control,
    ) -> Result<FirstPicture, JobError> {
        let ((video, image, marked), report) = Run::of(control, |run| {
            let Source { content, marked, .. } = self.open(page, geometry, run)?;
            let video = if let Content::Video(info) = &content { Some(info.clone()) } else { None };
            Ok((video, content.into_picture(0.0)?, marked))
        })?;
        Ok(FirstPicture { image, marked, video, warnings: report.warnings })
    }

    /// `page` and `geometry` are for a page. Warns of what in a file could not be honoured.
    pub(crate) fn open(&self, page: &Page, geometry: Geometry, run: &Run) -> Result<Source> {
        self.open_listing(page, geometry, None, run)
    }

    /// The same, with a page's matches for the selectors in `list` or, if it is empty, its usual elements.
    #[cfg_attr(not(feature = "pages"), expect(unused_variables))]
    pub(crate) fn open_listing(
        &self,
        page: &Page,
        geometry: Geometry,
        list: Option<Vec<String>>,
        run: &Run,
    ) -> Result<Source> {
        let path = self.file.as_deref().unwrap_or(Path::new(""));
        let (content, marked, warning) = match &self.kind {
            Kind::Picture => {
                let loaded =
                    askance_media::load(path, Limits { pixels: MAX_PIXELS, side: MAX_SIDE })?;
                (Content::Still(loaded.image), loaded.scale, loaded.warning)
            }
            Kind::Video => {
                let info = video::probe(path)?;
                (Content::Video(info.clone()), Scale::of(path), info.warning)
            }
            #[cfg(feature = "pages")]
            Kind::Page(address) => {
                return Visitor { address, name: &self.name, page, geometry, run }.capture(list);
            }
        };
        warning.iter().for_each(|warning| run.warn(format!("{}: {warning}", self.name)));
        Ok(Source { content, marked, looked_at: Vec::new(), visit: None, document: None })
    }

    /// Measures every screen of a page, and whatever else the `log` asks for. None if it is no page.
    #[cfg_attr(not(feature = "pages"), expect(unused_variables))]
    pub(crate) fn sweep(
        &self,
        page: &Page,
        geometry: Geometry,
        log: askance_collect::Log,
        run: &Run,
    ) -> Option<Result<(Inventory, Scale, Visit)>> {
        #[cfg(feature = "pages")]
        if let Kind::Page(address) = &self.kind {
            return Some(
                Visitor { address, name: &self.name, page, geometry, run }
                    .sweep(log, self.is_listed),
            );
        }
        None
    }
}

impl Content {
    pub fn size(&self) -> [u32; 2] {
        match self {
            Self::Still(image) => [image.width(), image.height()],
            Self::Video(info) => [info.width, info.height],
        }
    }

    /// Of a video, the frame on show at `time_ms`.
    pub fn into_picture(self, time_ms: f64) -> Result<DynamicImage> {
        let info = match self {
            Self::Still(image) => return Ok(image),
            Self::Video(info) => info,
        };
        let is_within = info.duration_ms == 0.0 || time_ms <= info.duration_ms;
        let frame = if is_within { Reader::open(&info, time_ms)?.next_frame()? } else { None };
        let missing = || {
            format!("{}: has no frame at {time_ms} ms; give an earlier time", info.path.display())
        };
        Ok(frame.with_context(missing)?.image.into())
    }
}
