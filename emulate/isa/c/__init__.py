"""Portable C and Rust. They are no instruction sets, so each target borrows one for its checks."""
