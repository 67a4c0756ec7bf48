#pragma once

#include <cstdint>

namespace rankscope::ui {

/// Where the grid's columns stand: zoom, pan, and how many merge when there are more of them than pixels.
class ColumnScale {
public:
    /// `widest` is the most pixels that one column gets.
    void setExtent(std::uint32_t columns, int width, int widest);
    void fit();
    /// The column under `x` stays there.
    void zoom(double factor, double x);
    void pan(double pixels);
    void centreOn(double column);

    std::uint32_t columns() const { return columns_; }
    double columnWidth() const;
    std::uint32_t perBucket() const;
    /// Some columns are out of sight.
    bool zoomed() const { return columnWidth() > fittedWidth(); }
    bool canZoomIn() const { return columnWidth() < widest_; }
    double xOf(double column) const { return (column - first_) * columnWidth(); }
    double positionAt(double x) const { return first_ + x / columnWidth(); }
    /// The first column of the nearest bucket.
    std::uint32_t bucketStartAt(double x) const;

private:
    double fittedWidth() const;

    std::uint32_t columns_ = 0;
    int width_ = 1;
    int widest_ = 1;
    double zoomedWidth_ = 0;
    double first_ = 0;
};

} // namespace rankscope::ui
