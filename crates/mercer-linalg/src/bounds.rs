//! Sizes whose arithmetic wraps are refused by a check of their own. Each test expects that check's
//! message, since a debug build would panic anyway on the overflow that a release build lets by.

use crate::network::{Axis, Convolution, Gemm, Packed, Rhs, StridedView, Window};
use crate::{Aligned, Curve, Formula, MatrixView, Panel, Points, Product};

const HALF: usize = usize::MAX / 2 + 1;

fn fill(product: Product, points: &Points<f32>, stride: usize) {
    let panel = Panel::pack(Formula { product, slope: 1.0, curve: Curve::Exp2 }, points, &[0; 32]);
    panel.fill(points, &[0; 6], &mut [0.0; 64], stride);
}

#[test]
#[should_panic = "too few values"]
fn a_panel_refuses_a_stride_that_wraps() {
    fill(Product::Dot, &Points::dense(1, vec![0.0], vec![0.0]), usize::MAX / 5 + 1);
}

#[test]
#[should_panic = "too few values"]
fn a_panel_of_indicators_refuses_to_leave_rows_out() {
    let points = Points::indicators(1, vec![0, 1], vec![0], [0.0].into_iter());
    fill(Product::Overlap, &points, 32);
}

#[test]
#[should_panic = "another shape"]
fn points_refuse_a_width_that_wraps() {
    Points::dense(HALF, Vec::new(), vec![0f32; 2]);
}

#[test]
#[should_panic = "out of range"]
fn a_row_far_past_the_last_is_not_the_first() {
    MatrixView::from(&[[1.0, 2.0]]).row(HALF);
}

#[test]
#[should_panic = "capacity overflow"]
fn a_buffer_is_never_shorter_than_was_asked() {
    Aligned::<f32>::zeros(usize::MAX);
}

#[test]
#[should_panic = "too large"]
fn a_factor_that_repeats_one_value_past_any_memory_is_not_packed() {
    Packed::new(StridedView::new(&[0f32], Axis::even(HALF, 0), Axis::even(2, 0)));
}

#[test]
#[should_panic = "depths differ"]
fn a_product_refuses_a_skip_that_wraps() {
    let one = StridedView::matrix(&[1f32], 1, 1);
    Gemm::new(one, Rhs::Packed(&Packed::new(one), usize::MAX));
}

#[test]
#[should_panic = "another shape"]
fn a_product_refuses_a_stride_that_wraps() {
    let (left, right) = (StridedView::matrix(&[1f32; 3], 3, 1), StridedView::matrix(&[1f32], 1, 1));
    Gemm::new(left, right).par_write(&mut [0.0; 8], HALF);
}

#[test]
fn a_convolution_whose_sizes_wrap_does_not_exist() {
    let window = Window::square(3);
    assert!(Convolution::new([1, 8, 8, 16], 16, window).is_some());
    assert!(Convolution::new([1, 8, HALF, 16], 16, window).is_none());
    assert!(Convolution::new([1, 8, 8, 16], HALF, window).is_none());
    assert!(Convolution::new([1, 8, 8, 16], 16, window.padding(HALF / 4)).is_none());
}
