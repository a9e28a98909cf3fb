//! Reading the little-endian fields of a binary file. Each error is a phrase that says what is wrong with the file.

use glam::Vec3;

use crate::limits;
use crate::map::Text;
use crate::text::{self, file_faults};

pub(super) const CUT_OFF: &str = "it is cut off";

/// The part of a file that has not been read yet.
#[derive(Clone, Copy)]
pub(super) struct Fields<'a>(pub &'a [u8]);

impl<'a> Fields<'a> {
    /// What follows the signature with which a file of the format `name` starts.
    pub fn after(signature: &[u8], name: &str, bytes: &'a [u8]) -> Result<Self, String> {
        match bytes.strip_prefix(signature) {
            _ if file_faults::is_lfs_pointer(bytes) => Err(file_faults::LFS_POINTER.into()),
            Some(rest) => Ok(Self(rest)),
            None => Err(format!("it does not start as {name} does")),
        }
    }

    /// What follows the next `offset` bytes.
    pub fn at(self, offset: usize) -> Result<Self, String> {
        Ok(Self(self.0.get(offset..).ok_or(CUT_OFF)?))
    }

    pub fn take(&mut self, length: usize) -> Result<&'a [u8], String> {
        Ok(self.0.split_off(..length).ok_or(CUT_OFF)?)
    }

    /// `count` records of `N` bytes each.
    pub fn records<const N: usize>(&mut self, count: usize) -> Result<&'a [[u8; N]], String> {
        Ok(self.take(count.saturating_mul(N))?.as_chunks().0)
    }

    /// 32-bit counts or offsets. A negative one is larger than any file.
    pub fn sizes<const N: usize>(&mut self) -> Result<[usize; N], String> {
        let words = self.records(N)?;
        Ok(std::array::from_fn(|at| u32::from_le_bytes(words[at]) as usize))
    }

    pub fn shorts<const N: usize>(&mut self) -> Result<[u16; N], String> {
        let words = self.records(N)?;
        Ok(std::array::from_fn(|at| u16::from_le_bytes(words[at])))
    }

    pub fn floats<const N: usize>(&mut self) -> Result<[f32; N], String> {
        let floats = self.sizes::<N>()?.map(|bits| f32::from_bits(bits as u32));
        match floats.iter().all(|number| f64::from(number.abs()) <= limits::COORDINATE) {
            true => Ok(floats),
            false => Err(format!("it holds a number that is not within ±{}", limits::COORDINATE)),
        }
    }

    pub fn vector(&mut self) -> Result<Vec3, String> {
        self.floats().map(Vec3::from_array)
    }

    /// Text in a field of `length` bytes, which a zero ends.
    pub fn name(&mut self, length: usize) -> Result<Text, String> {
        Ok(text::decode(self.take(length)?.split(|&byte| byte == 0).next().unwrap_or_default()).trim().into())
    }
}

/// The pixels of an image of this size, if that is within the limit.
pub(crate) fn pixel_count(width: usize, height: usize) -> Result<usize, String> {
    match width.min(height) > 0 && width.max(height) <= limits::IMAGE_SIDE {
        true => Ok(width * height),
        false => Err(format!("it is {width} x {height} pixels, but sides run from 1 to {}", limits::IMAGE_SIDE)),
    }
}
