#pragma once

class QMainWindow;

namespace rankscope::ui {

/// The shortcuts, taken from the window's menus, and what the mouse does in the matrix.
void showKeys(QMainWindow& window);
void showAbout(QMainWindow& window);

} // namespace rankscope::ui
