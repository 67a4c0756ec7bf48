#pragma once

#include <QString>

#include <atomic>
#include <functional>
#include <memory>

namespace rankscope::ui {

/// Work off the window's thread, of which only the latest counts: starting more, or being destroyed, drops the
/// result of what went before. So `work` must own all that it uses, while `done` may use the owner.
class Background {
public:
    using Failed = std::function<void(const QString& message)>;
    /// Set once nobody waits for the result.
    using Abandoned = std::shared_ptr<std::atomic_bool>;

    Background() = default;
    Background(const Background&) = delete;
    Background& operator=(const Background&) = delete;
    ~Background() { abandon(); }

    /// Calls `done` with what `work` returns, or `failed` with what it throws, on the window's thread.
    template <typename Work, typename Done>
    void start(Work work, Done done, Failed failed = {}) {
        startErased(
            [work = std::move(work), done = std::move(done)](const Abandoned& abandoned) -> std::function<void()> {
                if constexpr (std::is_invocable_v<Work, const Abandoned&>) {
                    return [done, result = work(abandoned)]() mutable { done(std::move(result)); };
                } else {
                    return [done, result = work()]() mutable { done(std::move(result)); };
                }
            },
            std::move(failed));
    }

    void abandon();
    bool running() const { return abandoned_ && !*abandoned_; }

    /// No work is under way or waiting to be delivered, in the whole program.
    static bool allIdle();
    static void waitForAll();
    /// Runs `act` on the window's thread, unless its work is abandoned by then.
    static void post(const Abandoned& abandoned, std::function<void()> act);

private:
    void startErased(std::function<std::function<void()>(const Abandoned&)> work, Failed failed);

    Abandoned abandoned_;
};

} // namespace rankscope::ui
