#include "ui/matrix/column_scale.h"

#include <algorithm>
#include <cmath>

namespace rankscope::ui {

void ColumnScale::setExtent(std::uint32_t columns, int width, int widest) {
    if (columns != columns_) {
        fit();
    }
    columns_ = columns;
    width_ = std::max(width, 1);
    widest_ = widest;
    pan(0);
}

void ColumnScale::fit() {
    zoomedWidth_ = 0;
    first_ = 0;
}

void ColumnScale::zoom(double factor, double x) {
    const double anchor = positionAt(x);
    zoomedWidth_ = std::min<double>(columnWidth() * factor, widest_);
    if (!zoomed()) {
        fit();
    }
    pan(xOf(anchor) - x);
}

void ColumnScale::pan(double pixels) {
    first_ = std::clamp(positionAt(pixels), 0.0, std::max(0.0, columns_ - width_ / columnWidth()));
}

void ColumnScale::centreOn(double column) {
    pan(xOf(column) - width_ / 2.0);
}

double ColumnScale::fittedWidth() const {
    return std::min<double>(widest_, static_cast<double>(width_) / std::max(columns_, 1U));
}

double ColumnScale::columnWidth() const {
    return std::max(fittedWidth(), std::min<double>(zoomedWidth_, widest_));
}

std::uint32_t ColumnScale::perBucket() const {
    constexpr double narrowestBucket = 4;
    return static_cast<std::uint32_t>(std::ceil(narrowestBucket / columnWidth()));
}

std::uint32_t ColumnScale::bucketStartAt(double x) const {
    const auto column = static_cast<std::uint32_t>(std::clamp(positionAt(x), 0.0, std::max(0.0, columns_ - 1.0)));
    return column - column % perBucket();
}

} // namespace rankscope::ui
