-- Runs once in each new interpreter. It takes away what reaches outside, and guards the standard
-- functions that some input would crash.
local plain_pcall, checkpoint = ...

local error, select, tonumber, type = error, select, tonumber, type
local abs, byte, concat = math.abs, string.byte, table.concat

dofile, loadfile, print, getfenv, setfenv, newproxy = nil
os = { clock = os.clock }

-- Lua does not verify bytecode.
local BYTECODE_MARK = 27
local loadstring = loadstring
function _G.loadstring(source, name)
  if type(source) == "string" and byte(source) == BYTECODE_MARK then
    return nil, "attempt to load a binary chunk"
  end
  return loadstring(source, name)
end

-- The parser is not safe from a collection that its reader sets off, so all reading comes first.
function load(reader, name)
  if type(reader) ~= "function" then
    error("bad argument #1 to 'load' (function expected, got " .. type(reader) .. ")", 2)
  end
  local pieces = {}
  while true do
    local ok, piece = plain_pcall(reader)
    if not ok then
      return nil, piece
    elseif piece == nil or piece == "" then
      return _G.loadstring(concat(pieces), name or "=(load)")
    elseif type(piece) ~= "string" and type(piece) ~= "number" then
      return nil, "reader function must return a string"
    end
    pieces[#pieces + 1] = piece
  end
end

-- The handler runs after the stack has unwound. Before, hooks may be off and nothing could stop it.
local function handled(handler, ok, ...)
  if ok then
    return true, ...
  end
  local _, result = plain_pcall(handler, (...))
  return false, result
end
function xpcall(body, ...)
  if select("#", ...) == 0 then
    error("bad argument #2 to 'xpcall' (value expected)", 2)
  end
  return handled(..., plain_pcall(body))
end

-- The width of a range must fit an int.
local FARTHEST_INDEX = 2 ^ 30 - 1
local function is_near(index)
  return abs(tonumber(index) or 0) <= FARTHEST_INDEX
end
local unpack = unpack
function _G.unpack(list, first, last)
  if first == nil and last == nil then
    return unpack(list)
  elseif not (is_near(first) and is_near(last)) then
    error("too many results to unpack", 2)
  end
  return unpack(list, first, last)
end

-- Matching recurses in C, with no limit, for each repetition and capture in a pattern.
local MOST_PATTERN_DEPTH = 2000
local find, match, gmatch, gsub = string.find, string.match, string.gmatch, string.gsub
local function check_depth(pattern)
  if select(2, gsub(pattern, "[?*+()-]", "", MOST_PATTERN_DEPTH)) == MOST_PATTERN_DEPTH then
    error("pattern too complex", 3)
  end
end
function string.find(text, pattern, from, plain)
  if not plain and type(pattern) == "string" and #pattern > MOST_PATTERN_DEPTH then
    check_depth(pattern)
  end
  return find(text, pattern, from, plain)
end
function string.match(text, pattern, from)
  if type(pattern) == "string" and #pattern > MOST_PATTERN_DEPTH then
    check_depth(pattern)
  end
  return match(text, pattern, from)
end
function string.gmatch(text, pattern)
  if type(pattern) == "string" and #pattern > MOST_PATTERN_DEPTH then
    check_depth(pattern)
  end
  return gmatch(text, pattern)
end
function string.gsub(text, pattern, replacement, most)
  if type(pattern) == "string" and #pattern > MOST_PATTERN_DEPTH then
    check_depth(pattern)
  end
  return gsub(text, pattern, replacement, most)
end
string.gfind = string.gmatch

-- Each coroutine counts its own instructions, so a tree of short ones would never reach the hook.
local create, wrap = coroutine.create, coroutine.wrap
function coroutine.create(body)
  checkpoint()
  return create(body)
end
function coroutine.wrap(body)
  checkpoint()
  return wrap(body)
end
