//! Textures from image files. The scene refers to those that Godot imports, and holds the pixels of the others.

use std::cell::{Cell, OnceCell, RefCell};
use std::io::Cursor;

use glam::DVec2;
use image::{DynamicImage, ImageDecoder, ImageFormat, ImageReader};
use rustc_hash::FxHashMap;

use super::GAME_IMAGE_EXTENSIONS;
use super::finder::{GLOW_SUFFIX, has_suffix};
use super::game_files::GameFiles;
use super::materials::image_size;
use crate::formats::wad::{self, Colors};
use crate::formats::wal::Wal;
use crate::formats::{pcx, pixel_count};
use crate::host::{Host, paths};
use crate::limits;
use crate::report::{Kind, Place, Problem};
use crate::scene::{Image, PixelFormat, Value};

/// A texture, and its size in pixels.
pub type Loaded = (Value, DVec2);
/// Textures, each with what it holds.
pub type Textures = Vec<(&'static str, Value)>;

/// Loads each image of a build once.
pub struct Images<'a> {
    host: &'a dyn Host,
    pub files: GameFiles<'a>,
    decoded: RefCell<FxHashMap<String, Result<Loaded, String>>>,
    pixels: Cell<u64>,
    wal_palette: OnceCell<Colors>,
    problems: RefCell<Vec<Problem>>,
}

impl<'a> Images<'a> {
    /// The arguments are those of [`GameFiles::new`].
    pub fn new(host: &'a dyn Host, user: &str, texture_folder: &'a str) -> Self {
        let (files, (decoded, pixels, wal_palette, problems)) =
            (GameFiles::new(host, user, texture_folder), Default::default());
        Self { host, files, decoded, pixels, wal_palette, problems }
    }

    /// The texture of the image at a project path, which may lead into an archive.
    pub fn load(&self, path: &str) -> Result<Loaded, Problem> {
        // A glow map's alpha dims it, and Godot's emission ignores alpha.
        let is_dimmed = has_suffix(path, GLOW_SUFFIX) && self.has_alpha(path);
        if !is_dimmed && !paths::has_extension(path, &GAME_IMAGE_EXTENSIONS) && paths::split_archive(path).is_none() {
            return Ok((Value::file("Texture2D", path), image_size(self.host, path)?));
        }
        let decode = || {
            let image = self.decode(path).map(|image| if is_dimmed { on_black(&image) } else { image })?;
            let size = DVec2::new(image.width as f64, image.height as f64);
            Ok((image.into_shared_texture(), size))
        };
        let loaded = self.decoded.borrow_mut().entry(path.into()).or_insert_with(decode).clone();
        loaded.map_err(|cause| Problem::new(Kind::BadImage, path, Place::File, format!("not a usable image: {cause}")))
    }

    /// The textures of a set whose first image is its albedo, and the size of that. One that is unusable is left out.
    pub fn load_set(&self, set: &[(&'static str, String)], problems: &mut Vec<Problem>) -> Option<(Textures, DVec2)> {
        let mut load = |path: &str| self.load(path).map_err(|problem| problems.push(problem)).ok();
        let ((map, path), others) = set.split_first()?;
        let (albedo, size) = load(path)?;
        let others = others.iter().filter_map(|(map, path)| Some((*map, load(path)?.0)));
        Some(([(*map, albedo)].into_iter().chain(others).collect(), size))
    }

    /// Whether the image at `path` has an alpha channel.
    pub fn has_alpha(&self, path: &str) -> bool {
        let bytes = paths::has_extension(path, &["png", "tga", "webp"]).then(|| self.host.read(path).ok()).flatten();
        bytes.is_some_and(|bytes| decoder(&bytes, path).is_ok_and(|decoder| decoder.color_type().has_alpha()))
    }

    /// The pixels of the image at `path`, or what is wrong with it.
    pub fn decode(&self, path: &str) -> Result<Image, String> {
        crate::cancel::check();
        self.count_pixels(0)?;
        let bytes = self.host.read(path).map_err(|error| error.to_string())?;
        let image = if paths::has_extension(path, &["wal"]) {
            Wal::parse(&bytes)?.texture.albedo(self.wal_palette.get_or_init(|| self.find_wal_palette(path)))
        } else if paths::has_extension(path, &["pcx"]) {
            pcx::decode(&bytes)?
        } else {
            decode_common(&bytes, path)?
        };
        self.count_pixels(image.width * image.height).map(|()| image)
    }

    /// Adds to the pixels that the build has decoded, and fails once they are too many.
    pub fn count_pixels(&self, count: usize) -> Result<(), String> {
        self.pixels.set(self.pixels.get() + count as u64);
        match self.pixels.get() <= limits::DECODED_PIXELS {
            true => Ok(()),
            false => Err(format!("the map's images would have more than {} pixels in all", limits::DECODED_PIXELS)),
        }
    }

    /// What has gone wrong since the last call, apart from what [`Images::load`] has returned.
    pub fn take_problems(&self) -> Vec<Problem> {
        [self.files.take_problems(), self.problems.take()].concat()
    }

    fn find_wal_palette(&self, wal: &str) -> Colors {
        let path = self.files.file("pics/colormap", &["pcx"]);
        path.and_then(|path| pcx::colors(&self.host.read(&path).ok()?)).unwrap_or_else(|| {
            let cause = "the .wal textures are grey, because the project has no usable pics/colormap.pcx";
            self.problems.borrow_mut().push(Problem::new(Kind::MissingColormap, wal, Place::File, cause));
            wad::greys()
        })
    }
}

/// A TGA file has no signature, so only its name tells its format.
fn decoder<'b>(bytes: &'b [u8], path: &str) -> image::ImageResult<impl ImageDecoder + use<'b>> {
    let format = image::guess_format(bytes).or_else(|_| ImageFormat::from_path(path))?;
    ImageReader::with_format(Cursor::new(bytes), format).into_decoder()
}

fn decode_common(bytes: &[u8], path: &str) -> Result<Image, String> {
    let decoder = decoder(bytes, path).map_err(|error| error.to_string())?;
    let [width, height] = <[u32; 2]>::from(decoder.dimensions()).map(|side| side as usize);
    pixel_count(width, height)?;
    let image = DynamicImage::from_decoder(decoder).map_err(|error| error.to_string())?;
    Ok(match image.color().has_alpha() {
        true => Image { width, height, format: PixelFormat::Rgba8, data: image.into_rgba8().into_raw() },
        false => Image { width, height, format: PixelFormat::Rgb8, data: image.into_rgb8().into_raw() },
    })
}

/// An image with alpha, as it looks in front of black.
fn on_black(image: &Image) -> Image {
    let pixels = image.data.as_chunks::<4>().0;
    Image::from_fn(image.width, image.height, |x, y| {
        let [red, green, blue, alpha] = pixels[y * image.width + x].map(u16::from);
        [red, green, blue].map(|part| (part * alpha / 255) as u8)
    })
}
