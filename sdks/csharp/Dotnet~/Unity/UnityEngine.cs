// The signatures of the engine that the sample uses, so that the compiler checks its use of the SDK.
#pragma warning disable CS0626, CS0824, CA1051, CA1710, CA1711, CA1716, CA1720, CA1708, CA2211
namespace UnityEngine
{
    public enum FilterMode { Point }

    [System.AttributeUsage(System.AttributeTargets.Field)]
    public sealed class SerializeField : System.Attribute { }
    public class Object { public static extern void Destroy(Object target); }
    public class Component : Object { public Transform transform; public GameObject gameObject; }
    public class MonoBehaviour : Component { }
    public class Transform : Component { public Vector3 position; }
    public class SpriteRenderer : Component { public Sprite sprite; public Color color; public bool enabled; }
    public struct Vector2 { public extern Vector2(float x, float y); }
    public struct Vector3 { public float x, y; public extern Vector3(float x, float y, float z); }
    public struct Rect { public extern Rect(float x, float y, float width, float height); }
    public struct Color { public static Color black, cyan, gray, green, magenta, red, white, yellow; }
    public static class Application { public static bool runInBackground; }
    public static class GUIUtility { public static int keyboardControl; }

    public class GameObject : Object
    {
        public extern GameObject(string name);
        public extern T AddComponent<T>() where T : Component;
    }

    public class Camera : Component
    {
        public bool orthographic;
        public float orthographicSize;
        public extern Vector3 ScreenToWorldPoint(Vector3 position);
    }

    public class Sprite : Object
    {
        public Texture2D texture;
        public static extern Sprite Create(Texture2D texture, Rect rect, Vector2 pivot, float pixelsPerUnit);
    }

    public class Texture2D : Object
    {
        public static Texture2D whiteTexture;
        public FilterMode filterMode;
        public extern Texture2D(int width, int height);
        public extern void SetPixel(int x, int y, Color color);
        public extern void Apply();
    }

    public static class Input
    {
        public static Vector3 mousePosition;
        public static extern float GetAxisRaw(string axisName);
        public static extern bool GetMouseButtonDown(int button);
    }

    public static class GUILayout
    {
        public static extern void Label(string text);
        public static extern bool Button(string text);
        public static extern string TextField(string text);
    }

    public static class PlayerPrefs
    {
        public static extern string GetString(string key);
        public static extern void SetString(string key, string value);
        public static extern void DeleteKey(string key);
    }
}
