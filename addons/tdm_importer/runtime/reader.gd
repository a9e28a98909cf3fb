@tool
extends RefCounted
## Loads files on threads of its own, in the order in which they were asked for.
##
## Godot now and then leaks an object at a threaded request, and at any load on one of the
## WorkerThreadPool's threads.

const _MOST_THREADS: int = 4
## How long a load may go on once its resource is in the cache.
const _GRACE_MSEC: int = 50


## One file.
class Reading:
	var path: String
	var cache_mode: ResourceLoader.CacheMode
	var resource: Resource
	var _done: Semaphore = Semaphore.new()
	var _is_done: bool = false

	func is_done() -> bool:
		_is_done = _is_done or _done.try_wait()
		return _is_done

	## Waits for it. It is null if the file cannot be loaded.
	func take() -> Resource:
		var deadline: int = Time.get_ticks_msec() + _GRACE_MSEC
		while not is_done():
			if cache_mode != ResourceLoader.CACHE_MODE_REUSE or not ResourceLoader.has_cached(path):
				deadline = Time.get_ticks_msec() + _GRACE_MSEC
			elif Time.get_ticks_msec() > deadline:
				# If one resource listens to another, the thread waits for this one to end a frame.
				return ResourceLoader.load(path)
			# The thread may be waiting for the renderer, which runs on this one.
			RenderingServer.force_sync()
			OS.delay_usec(50)
		return resource

	func run() -> void:
		if ResourceLoader.exists(path):
			resource = ResourceLoader.load(path, "", cache_mode)
		_done.post()


var _queue: Array[Reading] = []
var _lock: Mutex = Mutex.new()
var _work: Semaphore = Semaphore.new()
var _threads: Array[Thread] = []


func read(path: String, cache_mode: ResourceLoader.CacheMode) -> Reading:
	var reading: Reading = Reading.new()
	reading.path = path
	reading.cache_mode = cache_mode
	if OS.has_feature("nothreads"):
		reading.run()
		return reading
	_lock.lock()
	_queue.append(reading)
	var is_behind: bool = _queue.size() > _threads.size()
	_lock.unlock()
	if is_behind and _threads.size() < mini(OS.get_processor_count(), _MOST_THREADS):
		_threads.append(Thread.new())
		_threads[-1].start(_serve)
	_work.post()
	return reading


## Ends the threads once they have read all that was asked for. Until then it is not freed.
func stop() -> void:
	for _thread: Thread in _threads:
		_work.post()
	for thread: Thread in _threads:
		thread.wait_to_finish()
	_threads.clear()


## The same, in a later frame if a reading that has been taken needs one to end.
func stop_after(reading: Reading) -> void:
	while not reading.is_done():
		await (Engine.get_main_loop() as SceneTree).process_frame
	stop()


func _serve() -> void:
	while true:
		_work.wait()
		_lock.lock()
		var reading: Reading = _queue.pop_front()
		_lock.unlock()
		if reading == null:
			return
		reading.run()
