//! Counting the library's memory in the dev profile, so that a test can see a leak of a few bytes.

#![cfg(debug_assertions)]

use std::alloc::{GlobalAlloc, Layout};
use std::sync::atomic::{AtomicUsize, Ordering};

use crate::ALLOCATOR;

struct Counting(AtomicUsize);

#[global_allocator]
static COUNTING: Counting = Counting(AtomicUsize::new(0));

pub fn bytes_in_use() -> usize {
    COUNTING.0.load(Ordering::Relaxed)
}

// SAFETY: each call is passed on unchanged.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        self.0.fetch_add(layout.size(), Ordering::Relaxed);
        unsafe { ALLOCATOR.alloc(layout) }
    }

    unsafe fn dealloc(&self, memory: *mut u8, layout: Layout) {
        self.0.fetch_sub(layout.size(), Ordering::Relaxed);
        unsafe { ALLOCATOR.dealloc(memory, layout) }
    }

    unsafe fn realloc(&self, memory: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        self.0.fetch_add(size.wrapping_sub(layout.size()), Ordering::Relaxed);
        unsafe { ALLOCATOR.realloc(memory, layout, size) }
    }
}
