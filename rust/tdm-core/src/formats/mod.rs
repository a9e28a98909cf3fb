//! The file formats that maps are read from and written to.
