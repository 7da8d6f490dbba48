#pragma once

#include <deque>
#include <exception>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "app/session/setup/console.h"
#include "app/viewer/live/inbox.h"
#include "base/stopwatch.h"

// What the viewer says to its user and asks of them, apart from how a window shows it. All for the UI thread.

namespace twinray::viewer {

enum class Severity : uint8_t { news, warning, error };

struct Notice {
  Severity severity;
  std::string text;
  Stopwatch age;
  bool is_dismissed = false;

  /// For how much longer it shows over the picture. An error stays until it is dismissed.
  double seconds_left() const;
};

/// The latest notices, oldest first. Each also goes to standard error.
class Notices {
 public:
  explicit Notices(Reporter reporter) : reporter_(reporter) {}

  /// Does nothing if the same text is still showing.
  void add(Severity severity, std::string text);

  /// An error: the lead, and then what the exception says.
  void add_failure(std::string_view lead, const std::exception_ptr& error);

  /// For when what they complained of has been put right.
  void dismiss_errors();

  std::deque<Notice>& all() { return notices_; }

 private:
  Reporter reporter_;
  std::deque<Notice> notices_;
};

struct Question {
  struct Answer {
    std::string label;
    Task action;  ///< May be empty.
  };

  std::string title;
  std::string text;
  std::vector<Answer> answers;  ///< The last leaves things as they are.
  bool has_default = true;      ///< Enter gives the first answer.
};

/// Asks for the name of a file.
struct FileQuestion {
  std::string title;
  bool is_for_saving = false;
  std::filesystem::path suggestion;     ///< A folder, or for saving a file.
  std::vector<std::string> extensions;  ///< The first is added to a name for saving that has none.
  std::function<void(const std::filesystem::path&)> on_answer;
};

/// What waits for an answer. Questions come before the file question.
struct Prompts {
  std::deque<Question> questions;
  std::optional<FileQuestion> file_question;

  bool is_waiting() const { return !questions.empty() || file_question; }

  /// For the first question.
  void answer(size_t index);

  /// Asks before a file is replaced.
  void answer_with_file(std::filesystem::path path);
};

}  // namespace twinray::viewer
