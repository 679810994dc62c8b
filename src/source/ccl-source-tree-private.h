/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* A program's sources and every header that they might include, read into memory.
 *
 * Coracle only finds the files. Which of them count is for the driver's preprocessor to decide, so a
 * tree has the headers of all branches, taken or not. */

#pragma once

#include "source/ccl-directive-private.h"
#include "source/ccl-scratch-private.h"

/* The macro that stands for the `#pragma once` of the text with this index. */
#define CCL_ONCE_PREFIX "CCL_ONCE_"
#define CCL_ONCE_MACRO CCL_ONCE_PREFIX "%u_"

/* The name of a file that has an #include for each -include option. Such files are the first roots:
 * one for the first load, and one for each load of its bundle that added more. */
#define CCL_COMMAND_LINE "<command line>"

/* The macro that has the compiler skip a tree's @forced; see ccl-rebuild.c. */
#define CCL_BUILT_AGAIN_MACRO "CCL_BUILT_AGAIN_"

/* The contents of one file, however many paths lead to it. */
typedef struct
{
  guint index;
  GBytes *bytes;
  CCLOutline outline;
  GError *error; /* why the file could not be used, in which case @bytes is an #error line */
} CCLSourceText;

/* A text, as reached through one folder: that decides what its own includes find. */
typedef struct
{
  guint index;
  char *name;
  char *folder; /* NULL for text from memory or from a bundle */
  CCLSourceText *text;
  GTree *includes;   /* from include keys to a CCLSourceFile, or to NULL if none was found */
  CCLSource *joined; /* if it is the one text of a bundle: that, for its line map; or NULL */
} CCLSourceFile;

/* It does not change once it is complete, so threads can share it. */
typedef struct
{
  GPtrArray *texts, *files;
  GPtrArray *roots;      /* the files that are joined, in order */
  CCLSourceFile *forced; /* the root for the -include options that no bundle had, or NULL */

  CCLUses uses;              /* by all the texts and the options */
  gboolean has_missing;      /* some include was not found, and is left to the driver */
  gboolean has_rival;        /* a header from an -I folder has a namesake in the working folder */
  gboolean needs_own_search; /* it has named headers or -iquote, for which no -I can stand */
  gboolean is_unpacked;      /* it comes from a bundle, so the user's files have no say */

  GPtrArray *paths;     /* those that were read, then NULL */
  GPtrArray *folders;   /* the search path, for a driver that has to look for headers itself */
  char *driver_options; /* other header options for it, or NULL */

  CCLSource *joined; /* if a bundle has the program as one text: that, with its line map */
  CCLSource *pasted; /* atomic; see ccl_source_tree_get_text() */
} CCLSourceTree;

/* ccl-source-tree.c */

CCLSourceTree *ccl_source_tree_new (void);
CCLSourceTree *ccl_source_tree_ref (CCLSourceTree *self);
void ccl_source_tree_unref (CCLSourceTree *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (CCLSourceTree, ccl_source_tree_unref)

/* The results belong to @self. */
CCLSourceText *ccl_source_tree_add_text (CCLSourceTree *self, GBytes *bytes);
CCLSourceFile *ccl_source_tree_add_file (CCLSourceTree *self, const char *name,
                                         CCLSourceText *text);

/* Makes @text fail a build that reaches it, and no other. Takes @error. */
void ccl_source_text_set_error (CCLSourceText *text, GError *error);

/* Records that @key leads from @from to @target, which is NULL if no file was found. */
void ccl_source_tree_add_include (CCLSourceTree *self, CCLSourceFile *from, const char *key,
                                  CCLSourceFile *target);

/* Appends copies of @folders to the driver's search path. */
void ccl_source_tree_add_folders (CCLSourceTree *self, const GPtrArray *folders);

/* The file that @directive of @from names; NULL if it is missing or computed. */
CCLSourceFile *ccl_source_file_get_target (const CCLSourceFile *from,
                                           const CCLDirective *directive);

/* What stands for the __has_include or __has_include_next @directive of @from: "1", "0", a word that
 * fails the build if the compiler reaches it, or NULL to let the driver look. */
const char *ccl_source_tree_answer_test (const CCLSourceTree *self, const CCLSourceFile *from,
                                         const CCLDirective *directive);

/* How many of the roots stand for the -include options of a bundle. They come before @forced. */
guint ccl_source_tree_count_saved_forced (const CCLSourceTree *self);

/* The search path for a driver that gets the tree as one text, and so cannot look beside a header. */
GPtrArray *ccl_source_tree_list_all_folders (const CCLSourceTree *self);

/* Whether diagnostics may call one of the files @name. @self may be NULL. */
gboolean ccl_source_tree_has_file (const CCLSourceTree *self, const char *name);

/* Whether the driver is sure to read nothing but what @self has. */
gboolean ccl_source_tree_is_complete (const CCLSourceTree *self);

/* Convert to the bytes that a bundle stores, and back. The second returns NULL if they are damaged. */
GBytes *ccl_source_tree_pack (const CCLSourceTree *self);
CCLSourceTree *ccl_source_tree_unpack (GBytes *bytes);

/* A tree of a bundle's one text. It takes @joined. */
CCLSourceTree *ccl_source_tree_new_joined (CCLSource *joined);

/* A hash of the contents of @text, whatever its line endings. */
char *ccl_source_text_dup_hash (const CCLSourceText *text);

/* A hash of all that can change what the program computes. It ignores the kind of line ending, and
 * the names of files unless the program uses __FILE__. */
char *ccl_source_tree_dup_digest (const CCLSourceTree *self);

/* The error of a header that could not be read, if @log shows that a build reached it; or NULL. */
const GError *ccl_source_tree_find_error (const CCLSourceTree *self, const char *log);

/* ccl-rebuild.c */

/* The driver's options for another build of a program that was loaded from @self, when the user gives
 * @options. Fails if that build would not give the program that the options describe. */
char *ccl_source_tree_adapt_options (const CCLSourceTree *self, const char *options, GError **err);

/* ccl-source-copy.c */

/* Whether the driver can be led to the right file when macros give its name. That takes file names
 * that Windows forbids, and symbolic links. */
#ifdef G_OS_WIN32
#define CCL_CAN_REDIRECT_COMPUTED FALSE
#else
#define CCL_CAN_REDIRECT_COMPUTED TRUE
#endif

/* Whether it cannot, and @self needs that. The driver then reads the files that are on disk where
 * they are, and finds what they include by itself. */
gboolean ccl_source_tree_stays_in_place (const CCLSourceTree *self);

/* Writes a copy of each header into @scratch, and returns the text to compile. In both, each
 * #include names the copy that it stands for. @for_quoting is for a driver that shows a faulty
 * kernel's line by looking its number up in that text. */
CCLSource *ccl_source_tree_copy_out (const CCLSourceTree *self, CCLScratch *scratch,
                                     gboolean for_quoting, GError **err);

/* If @log shows that a computed #include named a header that has no copy, returns its include key. */
char *ccl_find_computed_include (const char *log);

/* ccl-source-paste.c */

/* One text with each header in place of its #include, for a driver that cannot read our files. It
 * compiles to the same program as the files would, or else stops at an #error that says why. */
CCLSource *ccl_source_tree_paste (const CCLSourceTree *self, GError **err);

/* The same for the user to see, and valid as long as @self. If it would be much larger than the
 * files, it is only the sources, joined. */
const char *ccl_source_tree_get_text (CCLSourceTree *self);

/* A hash that names the program in tuning files and bundles, and so must not change between releases.
 * It is coarser than the digest: see ccl_source_dup_id(). */
char *ccl_source_tree_dup_id (const CCLSourceTree *self);
