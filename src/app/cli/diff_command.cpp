#include "app/cli/commands.h"
#include "app/session/comparison/files.h"
#include "app/session/setup/console.h"

namespace twinray::cli {

ExitStatus diff_command(const std::array<std::filesystem::path, 2>& paths, const DiffOptions& options) {
  check_comparison_files(options, paths);
  const StoredImage a = read_stored_image(paths[0]);
  const StoredImage b = read_stored_image(paths[1]);
  const Comparison comparison = compare_images(a, b, options.comparison);
  if (a.is_encoded != b.is_encoded && !options.comparison.is_for_display) {
    print_to_stderr("note: one image is for display, so the other is compared as an 8-bit picture too\n");
  }

  const ComparisonSummary summary(comparison, options);
  JsonWriter json;
  summary.add_to(json);
  print_result(options.as_json ? json.finish() : summary.as_text());
  write_comparison_files(options, paths[1].filename().string() + " against " + paths[0].filename().string(),
                         {{{paths[0], a}, {paths[1], b}}}, comparison, summary);
  return summary.status();
}

}  // namespace twinray::cli
