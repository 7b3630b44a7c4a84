//! The pictures of a story, and the ways in which a statement refers to them.

use std::collections::HashSet;
use std::io::Cursor;
use std::path::PathBuf;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use bytes::Bytes;
use imagesize::{ImageSize, ImageType};
use percent_encoding::percent_decode_str;

use crate::model::error::Error;
use crate::model::file_names::unique_plain_name;

/// A picture that a story shows, and that goes wherever its statement goes.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Picture {
    /// The path of its file, as the story writes it.
    pub link: String,
    /// The name of its file in a package. It is safe in a path, a URL and TeX.
    pub name: String,
    pub bytes: Bytes,
    /// Its size as it is shown, in pixels.
    pub(super) size: ImageSize,
    /// The degrees by which it must be turned anticlockwise. A browser does that by itself.
    pub(super) turn: u32,
    media_type: &'static str,
}

/// How a statement refers to the pictures of its story.
#[derive(Clone, Copy)]
pub(crate) enum PictureLinks {
    /// By the story's own paths.
    AsWritten,
    /// By their names in a package, each after this prefix.
    ByName(&'static str),
    /// By URLs that hold their bytes.
    Embedded,
}

impl PictureLinks {
    /// The pictures are in the same folder as the statement.
    pub const BESIDE: Self = Self::ByName("");
}

impl Picture {
    /// Gives the picture a name that is not among `taken_names`, and adds it to those. Fails unless
    /// `bytes` are PNG or JPEG, which are the kinds that both browsers and LaTeX show.
    pub(super) fn new(
        link: &str,
        bytes: Bytes,
        taken_names: &mut HashSet<String>,
    ) -> Result<Self, Error> {
        let not_a_picture = || Error::usage("found another kind of file, expected PNG or JPEG");
        let (extension, media_type) = match imagesize::image_type(&bytes) {
            Ok(ImageType::Png) => ("png", "image/png"),
            Ok(ImageType::Jpeg) => ("jpg", "image/jpeg"),
            _ => return Err(not_a_picture()),
        };
        let mut size = imagesize::blob_size(&bytes).map_err(|_| not_a_picture())?;
        let turn = turn_of(&bytes)?;
        if !turn.is_multiple_of(180) {
            size = ImageSize { width: size.height, height: size.width };
        }

        let path = path_of(link);
        let stem = path.file_stem().unwrap_or_default().to_string_lossy();
        let name = unique_plain_name(&stem, extension, taken_names);
        Ok(Self { link: link.to_owned(), name, bytes, size, turn, media_type })
    }

    pub fn base64(&self) -> String {
        BASE64_STANDARD.encode(&self.bytes)
    }

    pub fn url(&self, links: PictureLinks) -> String {
        match links {
            PictureLinks::AsWritten => self.link.clone(),
            PictureLinks::ByName(prefix) => format!("{prefix}{}", self.name),
            PictureLinks::Embedded => format!("data:{};base64,{}", self.media_type, self.base64()),
        }
    }
}

/// A camera stores a photo as its sensor saw it, and notes in its Exif data how to turn it.
fn turn_of(bytes: &[u8]) -> Result<u32, Error> {
    let Ok(exif) = exif::Reader::new().read_from_container(&mut Cursor::new(bytes)) else {
        return Ok(0);
    };
    let field = exif.get_field(exif::Tag::Orientation, exif::In::PRIMARY);
    match field.and_then(|orientation| orientation.value.get_uint(0)) {
        Some(3) => Ok(180),
        Some(6) => Ok(270),
        Some(8) => Ok(90),
        Some(2 | 4 | 5 | 7) => Err(Error::usage("it is stored as a mirror image; save it anew")),
        _ => Ok(0),
    }
}

/// The one of `pictures` that a story refers to by `link`. There is none for a URL.
pub(super) fn find<'a>(pictures: &'a [Picture], link: &str) -> Option<&'a Picture> {
    pictures.iter().find(|picture| picture.link == link)
}

/// Whether a browser finds the picture at `link` by itself, so that it is no file of the story's.
pub(super) fn is_url(link: &str) -> bool {
    let link = link.to_ascii_lowercase();
    ["http://", "https://", "data:image/"].iter().any(|start| link.starts_with(start))
}

/// The path that `link` stands for. It is written as in a URL, so `%20` is a space.
pub(super) fn path_of(link: &str) -> PathBuf {
    percent_decode_str(link).decode_utf8_lossy().into_owned().into()
}
