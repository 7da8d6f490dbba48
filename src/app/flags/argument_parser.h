#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

// A thin interface to CLI11. That library is header-only and slow to compile, so only argument_parser.cpp includes it.
// Variables that flags write to must outlive the parsing.

namespace CLI {  // NOLINT(readability-identifier-naming): CLI11 chose the name.
class App;
class Option;
}  // namespace CLI

namespace twinray {

/// A handle to a flag or a positional argument. It is valid while its ArgumentParser lives.
class Flag {
 public:
  // Each of these setters returns the flag, so that calls can be chained.
  Flag required();
  /// Makes it an error to repeat the flag.
  Flag at_most_once();
  Flag excludes(Flag other);
  /// `name` is that of a flag that the same command already has.
  Flag excludes(const std::string& name);
  Flag needs(Flag other);
  Flag set_help(const std::string& help);

  /// The heading under which --help lists the flag.
  std::string group() const;

  /// After parsing, returns each use of the flag as one argument, such as "--spp=4" or "--transparent".
  std::vector<std::string> given_arguments() const;

 private:
  friend class Command;
  explicit Flag(CLI::Option* option) : option_(option) {}

  CLI::Option* option_;
};

/// A handle to a program or one of its subcommands. It is valid while its ArgumentParser lives.
///
/// A flag's name may list several spellings, as in "-q,--quiet". A name without a dash makes a positional argument.
class Command {
 public:
  using StoreValue = std::function<void(const std::string&)>;
  using StoreList = std::function<void(const std::vector<std::string>&)>;

  /// Sets the heading under which --help lists the flags that are added from now on.
  void set_group(const std::string& group);
  std::string group() const;

  /// Adds a flag that takes no value and sets `target` to true.
  Flag add_switch(const std::string& name, bool& target, const std::string& help);

  /// Adds a flag that takes no value and calls `on_given`.
  Flag add_switch(const std::string& name, std::function<void()> on_given, const std::string& help);

  /// Adds a flag that takes one value, which --help shows as `placeholder`. If it is repeated, the last value counts.
  Flag add_value(const std::string& name, const std::string& placeholder, const StoreValue& store,
                 const std::string& help);

  /// Adds a flag that takes one value and may be repeated. `store` is called once, with all of the values.
  Flag add_repeatable(const std::string& name, const std::string& placeholder, const StoreList& store,
                      const std::string& help);

  /// Adds a positional argument that takes all of the remaining arguments.
  Flag add_positional_list(const std::string& name, const StoreList& store, const std::string& help);

  void remove_flag(const std::string& name);
  Flag flag(const std::string& name) const;

  /// Returns the flags in the order in which they were added, from position `first` on.
  std::vector<Flag> flags(size_t first = 0) const;

  /// Adds a subcommand, which takes flags of its own and refuses those that this command has so far. A command line
  /// may name at most one subcommand.
  Command add_subcommand(const std::string& name, const std::string& description);

  /// After parsing, returns the subcommand that the command line named, if any.
  std::optional<Command> chosen_subcommand() const;

  std::string name() const;

 private:
  friend class ArgumentParser;
  explicit Command(CLI::App* app) : app_(app) {}
  CLI::App* app_;
};

/// Parses a program's command line. It owns all of the flags and subcommands.
class ArgumentParser {
 public:
  ArgumentParser(const std::string& program, const std::string& description);
  ArgumentParser(const ArgumentParser&) = delete;
  ArgumentParser& operator=(const ArgumentParser&) = delete;
  ~ArgumentParser();

  /// The program's top-level command, to which flags and subcommands are added.
  Command command() const;

  /// Adds --version.
  void add_version_flag();

  /// Makes --help show only the placeholder of each flag added so far, without the flags that it excludes or needs.
  void hide_constraints_in_help();

  /// Sets the text at the end of --help. Call it after adding the subcommands, which would otherwise inherit it.
  void set_footer(const std::string& footer);

  /// Parses the command line and stores the values. If it asks for --help or --version, returns the text to print, and
  /// the program should do nothing else. Throws InputError.
  std::optional<std::string> parse(int argc, const char* const* argv);

 private:
  std::unique_ptr<CLI::App> app_;
};

}  // namespace twinray
