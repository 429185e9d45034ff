tooltip = A2A Runtime: { $state }
not_paired = Not paired
unnamed_agent = Unnamed agent ({ $id })
quitting = Quitting…

menu_agent = { $name } — { $state }
menu_task_running = { $task } — since { $time }
menu_task_waiting = { $task } — waiting
menu_task_untitled = A task
menu_more = { $count } more…
state_asking = Waiting for your approval
menu_asks = { $name } asks to use { $tool }…
menu_pair = Pair this computer…
menu_pair_again = Pair again…
menu_choose_executor = Choose an executor…
menu_retry = Try again now
menu_see_problem = See the problem…
menu_file_problem = A settings file needs mending…
menu_open = Open A2A Runtime
menu_pause = Pause
menu_resume = Resume
menu_autostart = Start at login
menu_update = Update to version { $version }…
menu_quit = Quit
menu_finishing = Quitting when the tasks finish

quit_question = { $count ->
        [one] A task is still running. If you quit now, it gets
       *[other] { $count } tasks are still running. If you quit now, they get
    } 10 seconds to finish before being stopped and reported as failed.
quit_when_finished = Quit when they finish
quit_now = Quit now
keep_running = Keep running

notice_open = Open
notice_asks = { $agent } is waiting for your approval
notice_asks_body = A task asks to use { $tool }. Open this to see the step, and to allow or deny it.
notice_failed = { $agent }: a task failed
notice_finished = { $agent }: a task is done
notice_finished_body = It took { $duration }.
notice_silent = { $agent }: a task has been silent for an hour
notice_silent_body = It is still running. If it is stuck, you can cancel it in the window.
notice_dead_token = { $agent } must be paired again
notice_outage = { $agent } has been offline for { $duration }
notice_stopped = { $agent } is taking no tasks
notice_nothing_runs = No agent can start
notice_many_failed = { $count } tasks failed
notice_many_finished = { $count } tasks are done
notice_many_stopped = { $count } agents are taking no tasks
notice_and_more = { $title } (+{ $count } more)

no_display = There is no display for the tray app.
    .next = Without a desktop, use “a2a-runtime start --all”.
window_failed = The window cannot be shown: { $cause }.
    .next = Your agents keep working. Open it again from the tray, or use “a2a-runtime status”.
window_of_other_release = Another version of A2A Runtime has been installed, and the window needs a restart.
    .next = Run “a2a-runtime restart”, or quit and start the app again.
autostart_failed = Starting at login could not be changed: { $error }.
    .next = Change it in your system's settings instead.
update_not_installed = The new version could not be installed: { $error }.
    .next = Free some disk space and try again, or install it by hand. The installed version goes on working.
folder_not_shown = The folder could not be opened: { $error }.
    .next = Open it yourself: { $path }
file_not_opened = The file could not be opened: { $error }.
    .next = Show it in its folder, and open it from there.
link_not_opened = The link could not be opened: { $error }.
    .next = Copy its address into your browser.
link_not_web = Only links that begin with http:// or https:// are opened.
    .next = If you trust this one, copy its address.
folder_not_created = { $path } could not be created: { $error }.
    .next = Choose a place where you may write.
files_gone = This task's files are no longer on this computer.
    .next = Those that were delivered are on the platform.
variable_gone = The variable { $name } is no longer stored.
    .next = Type its value again, or remove it.
demo_ended = The demo has ended.
    .next = Start it again.
internal_error = A2A Runtime met an internal error.
    .next = Try again. The details are in the log, which Settings can open.

pick_folder = Choose a folder
pick_file = Choose a file
pick_new_file = Save as
